"""Reads an expression a line, and prints it with what CPython makes of it: its repr, or the class of its exception."""

import math
import sys
import warnings

warnings.simplefilter("ignore")
sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")
for line in sys.stdin:
    expression = line.rstrip("\n").split("\t")[0]
    try:
        outcome = repr(eval(expression, {"math": math}))
    except Exception as error:
        outcome = type(error).__name__
    print(expression, outcome, sep="\t")
