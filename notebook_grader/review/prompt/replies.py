"""What the model must answer for each kind of item. `wording` explains the fields to it."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from pydantic.json_schema import GenerateJsonSchema

_Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ItemReply(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    tokens: ClassVar[int] = 400
    """The most that one reply is expected to take."""

    to_grader: str = ""


class MarkingReply(ItemReply):
    """Each kind declares these itself, as the order of fields is the order of the model's thinking."""

    if TYPE_CHECKING:
        unmet: str
        feedback: str
        sure: bool

    @property
    @abstractmethod
    def percent(self) -> float: ...

    @property
    def finds_fault(self) -> bool:
        return self.percent < 100

    @abstractmethod
    def with_mark(self, percent: float, feedback: str) -> Self: ...


class FaultReply(BaseModel):
    model_config = ItemReply.model_config

    run: int
    quote: str
    reason: str


class ChosenDeduction(BaseModel):
    model_config = ItemReply.model_config

    number: int
    quote: str


class ReviewReply(MarkingReply):
    attempted: bool
    wrong_runs: list[int]
    out_of_scope: list[FaultReply]
    unmet: str = ""
    feedback: _Line
    sure: bool = True
    correctness: float = Field(ge=0, le=10)

    @property
    def percent(self) -> float:
        return 10 * self.correctness

    @property
    def finds_fault(self) -> bool:
        return self.correctness < 10 or bool(self.wrong_runs) or not self.attempted

    def with_mark(self, percent: float, feedback: str) -> Self:
        return self.model_copy(update={"correctness": round(percent / 10, 6), "feedback": feedback})


class ItemisedReview(ReviewReply):
    deductions: list[ChosenDeduction]


class CriterionReply(MarkingReply):
    quote: str
    unmet: str = ""
    feedback: _Line
    sure: bool = True
    score: float = Field(ge=0, le=100)

    @property
    def percent(self) -> float:
        return self.score

    def with_mark(self, percent: float, feedback: str) -> Self:
        return self.model_copy(update={"score": percent, "feedback": feedback})


class ItemisedMark(CriterionReply):
    deductions: list[ChosenDeduction]


class PassOrFail(CriterionReply):
    score: Literal[0, 100]


class PlacedCells(BaseModel):
    model_config = ItemReply.model_config

    cell: int
    question: str


class Placing(ItemReply):
    matches: list[PlacedCells]


class ProposedSetting(BaseModel):
    model_config = ItemReply.model_config

    test: int
    name: str
    quote: str
    on: bool


class ProposedInput(BaseModel):
    model_config = ItemReply.model_config

    test: int
    call: str
    lines: list[str]


class ProposedDeduction(BaseModel):
    model_config = ItemReply.model_config

    text: _Line
    wrong_answer: str
    percent: float = Field(ge=0, le=100)


class Proposal(ItemReply):
    tokens: ClassVar[int] = 1500

    settings: list[ProposedSetting]
    inputs: list[ProposedInput]
    deductions: list[ProposedDeduction]


class _Portable(GenerateJsonSchema):
    """Only what both Gemini and OpenAI's strict mode support, and no titles, which cost tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> dict[str, Any]:
        fields = super().model_schema(schema)["properties"]
        unsupported = ("default", "minLength")
        return closed_object(
            {name: {k: v for k, v in kind.items() if k not in unsupported} for name, kind in fields.items()}
        )

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        """The model writes fields in this order, so its findings come before its mark."""
        return value


def closed_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def batch_schema(kinds: dict[str, type[ItemReply]]) -> dict[str, Any]:
    """An object with a required key for each item, so that none can be skipped or answered twice."""
    _, shared = _Portable().generate_definitions(
        [(kind, "validation", kind.__pydantic_core_schema__) for kind in dict.fromkeys(kinds.values())]
    )
    items = {name: {"$ref": f"#/$defs/{kind.__name__}"} for name, kind in kinds.items()}
    return {**closed_object(items), "$defs": shared}
