"""Prose and source code that the notebook produces, so that neither can go stale."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import display

# From a docstring's first underlined heading (Parameters, Examples) to its closing quotes.
_REFERENCE_SECTIONS = re.compile(r'\n\n +[A-Z][\w ]+\n +-{3,}\n.*?(?=\n +""")', re.DOTALL)


def say(markdown: str) -> None:
    """Output a paragraph, usually an f-string with computed numbers in it."""
    display({"text/markdown": inspect.cleandoc(markdown)}, raw=True)


def listing(*functions: Callable[..., Any], folded: str = "") -> None:
    """Output the functions' source as it stands in the library, less the reference sections.

    Helpers that a first reading can pass over are `folded` away under that title.
    """
    sources = [textwrap.dedent(inspect.getsource(function)).rstrip() for function in functions]
    modules = ", ".join(dict.fromkeys(function.__module__ for function in functions))
    code = _REFERENCE_SECTIONS.sub("", "\n\n\n".join(sources))
    block = f"```python\n# From {modules}\n{code}\n```"
    say(f":::{{dropdown}} {folded}\n{block}\n:::" if folded else block)
