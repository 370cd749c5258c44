((1 @ 2) + (3 @ 4)) printNl.  "expect: (4@6)"
(2 * (1 @ 2) - 5) printNl.  "expect: (-3@ -1)"
((1 @ 2) / 2) printNl.  "expect: ((1/2)@1)"
{ 0 @ 0 distanceTo: 3 @ 4. 1 @ 2 dotProduct: 3 @ 4. (0 @ -1) degrees } printNl.
"expect: #(5 11 270.0)"
{ 1 @ 2 = (1.0 @ 2). 1 @ 2 < (2 @ 2). 1 @ 2 = 3 } printNl.  "expect: #(true false false)"
({ 1 @ 2. 1.0 @ 2. 2 @ 1 } asSet size) printNl.  "expect: 2"
((0 @ 0) fourNeighbors asOrderedCollection) printNl.
"expect: an OrderedCollection((1@0) (0@1) (-1@0) (0@ -1))"

| box |
box := 4 @ 4 corner: 0 @ 0.
{ box area. box containsPoint: 0 @ 0. box containsPoint: 4 @ 0 } printNl.
"expect: #(16 true false)"
(box intersect: (2 @ 3 extent: 5 @ 5)) printNl.  "expect: (2@3) corner: (4@4)"
((box insetBy: 1) center) printNl.  "expect: (2@2)"
