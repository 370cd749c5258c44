Nothing runs
+.
[-] ]
