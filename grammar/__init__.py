"""The text of rule files: parsing, layout and highlighting. It knows no world."""

from saga.grammar.formatter import FormatError, format_text
from saga.grammar.highlighting import Highlight, highlight
from saga.grammar.parser import parse
from saga.grammar.problems import Problem
from saga.grammar.tree import SyntaxTree

__all__ = ["FormatError", "Highlight", "Problem", "SyntaxTree", "format_text", "highlight", "parse"]
