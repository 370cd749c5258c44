The cell keeps its value
,.,.,+.
