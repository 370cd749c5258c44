"The origin is its top left. It contains the points on its top and left sides, but not those on the
 other two."
Rectangle = Object (
  | origin corner |
  origin = ( ^ origin )
  corner = ( ^ corner )
  setPoint: point point: other = ( origin := point min: other. corner := point max: other )

  left = ( ^ origin x )
  top = ( ^ origin y )
  right = ( ^ corner x )
  bottom = ( ^ corner y )
  width = ( ^ corner x - origin x )
  height = ( ^ corner y - origin y )
  extent = ( ^ corner - origin )
  area = ( ^ self width * self height )
  center = ( ^ origin + corner // 2 )
  topLeft = ( ^ origin )
  topRight = ( ^ corner x @ origin y )
  bottomLeft = ( ^ origin x @ corner y )
  bottomRight = ( ^ corner )
  topCenter = ( ^ self center x @ origin y )
  bottomCenter = ( ^ self center x @ corner y )
  leftCenter = ( ^ origin x @ self center y )
  rightCenter = ( ^ corner x @ self center y )
  corners = ( ^ { origin. self bottomLeft. corner. self topRight } )

  = other = (
    ^ self species == other species and: [ origin = other origin and: [ corner = other corner ] ]
  )
  hash = ( ^ origin hash hashMultiply + corner hash )
  isRectangle = ( ^ true )
  hasPositiveExtent = ( ^ origin < corner )
  containsPoint: point = ( ^ origin <= point and: [ point < corner ] )
  containsRect: other = ( ^ origin <= other origin and: [ other corner <= corner ] )
  intersects: other = ( ^ origin < other corner and: [ other origin < corner ] )

  intersect: other = ( ^ self intersect: other ifNone: [ 0 @ 0 corner: 0 @ 0 ] )
  intersect: other ifNone: block = (
    (self intersects: other) ifFalse: [ ^ block value ].
    ^ (origin max: other origin) corner: (corner min: other corner)
  )
  merge: other = ( ^ (origin min: other origin) corner: (corner max: other corner) )
  encompass: point = ( ^ (origin min: point) corner: (corner max: point) )
  "These take a number or a Point."
  translateBy: other = ( ^ origin + other corner: corner + other )
  scaleBy: other = ( ^ origin * other corner: corner * other )
  expandBy: other = ( ^ origin - other corner: corner + other )
  insetBy: other = ( ^ self expandBy: other negated )
  extendBy: other = ( ^ origin corner: corner + other )

  rounded = ( ^ origin rounded corner: corner rounded )
  truncated = ( ^ origin truncated corner: corner truncated )
  floor = ( ^ origin floor corner: corner floor )
  ceiling = ( ^ origin ceiling corner: corner ceiling )

  printOn: stream = ( stream print: origin; nextPutAll: ' corner: '; print: corner )
  storeOn: stream = ( stream nextPut: $(; print: self; nextPut: $) )
  ----
  point: point point: other = ( ^ self basicNew setPoint: point point: other )
  origin: point corner: other = ( ^ self point: point point: other )
  origin: point extent: other = ( ^ self point: point point: point + (other max: 0 @ 0) )
  center: point extent: other = ( ^ self origin: point - (other // 2) extent: other )
  left: left right: right top: top bottom: bottom = (
    ^ self point: left @ top point: right @ bottom
  )
  encompassing: points = ( ^ self merging: (points collect: [ :each | each corner: each ]) )
  merging: others = ( ^ others inject: others anyOne into: [ :all :each | all merge: each ] )
)

Point extend (
  corner: other = ( ^ Rectangle origin: self corner: other )
  extent: other = ( ^ Rectangle origin: self extent: other )
  rectangle: other = ( ^ Rectangle point: self point: other )
  isInsideRectangle: rectangle = ( ^ rectangle containsPoint: self )
  adhereTo: rectangle = ( ^ self min: rectangle corner max: rectangle origin )
)

Object extend (
  isRectangle = ( ^ false )
)
