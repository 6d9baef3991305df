// Vectors of several axes and of none: shapes, masks, and values that calls and branches pass on.
!tile = vector<2x4xi32>

func.func private @shapes(%t: !tile, %i: index) -> vector<4x2xi32> {
  %row = vector.extract %t[1] : vector<4xi32> from !tile
  %one = vector.extract %t[0, %i] : i32 from !tile
  vector.print %one : i32
  vector.print %row : vector<4xi32>
  %swapped = vector.insert %row, %t[0] : vector<4xi32> into !tile
  %column = vector.extract_strided_slice %t {offsets = [0, 2], sizes = [2, 1], strides = [1, 1]} : !tile to vector<2x1xi32>
  %stretched = vector.broadcast %column : vector<2x1xi32> to vector<3x2x4xi32>
  %pasted = vector.insert_strided_slice %swapped, %stretched {offsets = [1, 0, 0], strides = [1, 1]} : !tile into vector<3x2x4xi32>
  vector.print %pasted : vector<3x2x4xi32>
  %recut = vector.shape_cast %pasted : vector<3x2x4xi32> to vector<4x6xi32>
  vector.print %recut : vector<4x6xi32>
  %mixed = vector.shuffle %t, %swapped [3, 0, 2] : !tile, !tile
  vector.print %mixed : vector<3x4xi32>
  %zipped = vector.interleave %t, %swapped : !tile -> vector<2x8xi32>
  %longs = vector.bitcast %zipped : vector<2x8xi32> to vector<2x4xi64>
  vector.print %longs : vector<2x4xi64>
  %mask = vector.create_mask %i, %i : vector<2x4xi1>
  %corner = vector.constant_mask [2, 3] : vector<2x4xi1>
  %either = arith.xori %mask, %corner : vector<2x4xi1>
  vector.print %either : vector<2x4xi1>
  %chosen = arith.select %either, %t, %swapped : vector<2x4xi1>, !tile
  %turned = vector.transpose %chosen, [1, 0] : !tile to vector<4x2xi32>
  return %turned : vector<4x2xi32>
}

func.func private @no_axes(%v: vector<f32>, %flag: i1) {
  %root = math.sqrt %v : vector<f32>
  cf.cond_br %flag, ^show(%root : vector<f32>), ^show(%v : vector<f32>)
^show(%shown: vector<f32>):
  vector.print %shown : vector<f32>
  %x = vector.extract %shown[] : f32 from vector<f32>
  %c = arith.constant 0.5 : f32
  %square = vector.from_elements %x, %c, %c, %x : vector<2x2xf32>
  vector.print %square : vector<2x2xf32> punctuation <comma>
  %unit = vector.broadcast %shown : vector<f32> to vector<1x1xf32>
  vector.print %unit : vector<1x1xf32>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[[1, 2, 3, 4], [-5, 6, -7, 8]]> : !tile
  %turned = call @shapes(%t, %c1) : (!tile, index) -> vector<4x2xi32>
  vector.print %turned : vector<4x2xi32>
  %v = arith.constant dense<6.25> : vector<f32>
  %true = arith.constant true
  call @no_axes(%v, %true) : (vector<f32>, i1) -> ()
  return
}
