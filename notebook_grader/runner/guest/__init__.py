"""Code that runs on the kernel's interpreter. It may import only the standard library and IPython."""

__all__ = ["effect_sites", "places", "protocol", "reruns", "scratch", "tamper_guard", "values", "wire"]
