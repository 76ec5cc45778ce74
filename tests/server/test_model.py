import json

import pytest

from tests.model_servers import KEY, GeminiServer
from tests.notebooks import markdown, notebook, write_notebook


@pytest.mark.parametrize("settings", [{"NotebookGrader": {"model": None}}])
async def test_a_key_is_used_without_a_restart_and_never_shown(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    request = {"path": "a.ipynb", "notebook": notebook(markdown("## Question 1\nGreet."), "print('Hello')")}
    with GeminiServer() as gemini:
        for name, value in gemini.environment.items():
            if value != KEY:
                monkeypatch.setenv(name, value)

        before = await client.grade(**request)
        assert (before["status"], "GEMINI_API_KEY" in before["pending_reason"]) == ("incomplete", True)

        (tmp_path / ".env").write_text(f"GEMINI_API_KEY={KEY}\n")
        after = await client.grade(**request)

    assert (after["status"], after["usage"]["requests"], len(gemini.requests)) == ("graded", 1, 1)
    assert "The logic is sound." in after["transcripts"][0]["reply"]
    assert KEY not in json.dumps(after)


@pytest.mark.parametrize("settings", [{"NotebookGrader": {"model": None}}])
async def test_a_draft_asks_the_model_only_on_request(client, jp_root_dir, tmp_path, monkeypatch):
    async def init(**request):
        _, started = await client.send("POST", "authoring/init", {"path": "solution.ipynb", **request})
        return await client.wait(started["id"])

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_notebook(
        jp_root_dir / "solution.ipynb", markdown("## Question 1\nAdd up 1 to 9."), "sum(range(10))"
    )
    assert "GEMINI_API_KEY" in (await init(with_model=True))["error"]["message"]
    with GeminiServer() as gemini:
        for name, value in gemini.environment.items():
            monkeypatch.setenv(name, value)
        deduction = {"text": "The last is left out.", "wrong_answer": "sum(range(9))", "percent": 20}
        gemini.default = {"settings": [], "inputs": [], "deductions": [deduction]}
        assert (await init())["authored"] and not gemini.requests
        await init(with_model=True, overwrite=True)
    assert "The last is left out." in (jp_root_dir / "rubric.yaml").read_text()
