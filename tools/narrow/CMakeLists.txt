weft_add_python_modules(narrow bisector.py brackets.py reducer.py runs.py)
weft_add_python_command(weft-bisect bisector)
weft_add_python_command(weft-reduce reducer)
