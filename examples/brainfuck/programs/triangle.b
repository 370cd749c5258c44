Prints a triangle of stars
Cells: 0 rows left; 1 width; 2 copy of the width; 3 star; 4 newline

>>++++++[>+++++++<-]>>++++++++++<<<<    make the star and the newline
++++++++[                               eight rows
  >+                                    each one wider than the last
  [>+>.<<-]                             print the stars and move the width aside
  >[<+>-]                               move it back
  >>.<<<<-
]
