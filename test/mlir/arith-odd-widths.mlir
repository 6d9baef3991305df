// Ints of unusual widths, and with explicit signs, in scalars, vectors, loops and memory.
memref.global "private" @table : memref<3xi24> = dense<[8388607, -8388608, 70000]>

func.func private @nibbles(%bytes: vector<2x2xi8>) {
  %nibbles = vector.bitcast %bytes : vector<2x2xi8> to vector<2x4xi4>
  vector.print %nibbles : vector<2x4xi4>
  %unsigned = vector.bitcast %nibbles : vector<2x4xi4> to vector<2x4xui4>
  vector.print %unsigned : vector<2x4xui4>
  %real = arith.uitofp %nibbles : vector<2x4xi4> to vector<2x4xf32>
  vector.print %real : vector<2x4xf32>
  %squares = arith.muli %nibbles, %nibbles : vector<2x4xi4>
  %packed = vector.bitcast %squares : vector<2x4xi4> to vector<2x1xi16>
  vector.print %packed : vector<2x1xi16>
  return
}

func.func private @sixes(%v: vector<4xi6>) {
  %bytes = vector.bitcast %v : vector<4xi6> to vector<3xsi8>
  vector.print %bytes : vector<3xsi8>
  %sum = vector.reduction <add>, %v : vector<4xi6> into i6
  vector.print %sum : i6
  %least = vector.reduction <minui>, %v : vector<4xi6> into i6
  vector.print %least : i6
  %unsigned = vector.bitcast %v : vector<4xi6> to vector<4xui6>
  %most = vector.reduction <maxsi>, %unsigned : vector<4xui6> into ui6
  vector.print %most : ui6
  %bits = arith.trunci %v : vector<4xi6> to vector<4xi1>
  %signs = vector.bitcast %bits : vector<4xi1> to vector<4xsi1>
  vector.print %signs : vector<4xsi1>
  return
}

func.func @main() {
  %bytes = arith.constant dense<[[0x1F, 0x82], [0x73, 0xC5]]> : vector<2x2xi8>
  call @nibbles(%bytes) : (vector<2x2xi8>) -> ()
  %sixes = arith.constant dense<[31, -32, 22, -5]> : vector<4xi6>
  call @sixes(%sixes) : (vector<4xi6>) -> ()

  %table = memref.get_global @table : memref<3xi24>
  %first = arith.constant 0 : i3
  %end = arith.constant 3 : i3
  %step = arith.constant 1 : i3
  %start = arith.constant 9 : i24
  %total = scf.for %n = %first to %end step %step iter_args(%sum = %start) -> (i24) : i3 {
    %i = arith.index_cast %n : i3 to index
    %x = memref.load %table[%i] : memref<3xi24>
    %next = arith.addi %sum, %x : i24
    memref.store %next, %table[%i] : memref<3xi24>
    vector.print %next : i24
    scf.yield %next : i24
  }
  %narrow = arith.trunci %total : i24 to i5
  cf.switch %narrow : i5, [default: ^other, -8: ^found]
^found:
  %wide = arith.extui %narrow : i5 to i7
  vector.print %wide : i7
  return
^other:
  vector.print str "another\n"
  return
}
