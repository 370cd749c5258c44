Nothing runs
+.
  [[-]
