// Every op of the index dialect, on operands of each sign.
func.func private @binary(%a: index, %b: index) {
  %add = index.add %a, %b
  vector.print %add : index
  %and = index.and %a, %b
  vector.print %and : index
  %ceildivs = index.ceildivs %a, %b
  vector.print %ceildivs : index
  %ceildivu = index.ceildivu %a, %b
  vector.print %ceildivu : index
  %divs = index.divs %a, %b
  vector.print %divs : index
  %divu = index.divu %a, %b
  vector.print %divu : index
  %floordivs = index.floordivs %a, %b
  vector.print %floordivs : index
  %maxs = index.maxs %a, %b
  vector.print %maxs : index
  %maxu = index.maxu %a, %b
  vector.print %maxu : index
  %mins = index.mins %a, %b
  vector.print %mins : index
  %minu = index.minu %a, %b
  vector.print %minu : index
  %mul = index.mul %a, %b
  vector.print %mul : index
  %or = index.or %a, %b
  vector.print %or : index
  %rems = index.rems %a, %b
  vector.print %rems : index
  %remu = index.remu %a, %b
  vector.print %remu : index
  %sub = index.sub %a, %b
  vector.print %sub : index
  %xor = index.xor %a, %b
  vector.print %xor : index
  %count = index.constant 3
  %shl = index.shl %a, %count
  vector.print %shl : index
  %shrs = index.shrs %a, %count
  vector.print %shrs : index
  %shru = index.shru %a, %count
  vector.print %shru : index
  %eq = index.cmp eq(%a, %b)
  vector.print %eq : i1
  %ne = index.cmp ne(%a, %b)
  vector.print %ne : i1
  %slt = index.cmp slt(%a, %b)
  vector.print %slt : i1
  %sle = index.cmp sle(%a, %b)
  vector.print %sle : i1
  %sgt = index.cmp sgt(%a, %b)
  vector.print %sgt : i1
  %sge = index.cmp sge(%a, %b)
  vector.print %sge : i1
  %ult = index.cmp ult(%a, %b)
  vector.print %ult : i1
  %ule = index.cmp ule(%a, %b)
  vector.print %ule : i1
  %ugt = index.cmp ugt(%a, %b)
  vector.print %ugt : i1
  %uge = index.cmp uge(%a, %b)
  vector.print %uge : i1
  return
}

func.func private @casts(%n: index) {
  %byte = index.casts %n : index to i8
  %word = index.castu %n : index to i32
  %signed = index.casts %byte : i8 to index
  %unsigned = index.castu %byte : i8 to index
  vector.print %word : i32
  vector.print %signed : index
  vector.print %unsigned : index
  return
}

func.func @main() {
  %a = index.constant 200
  %b = index.constant -7
  %c = index.constant -200
  call @binary(%a, %b) : (index, index) -> ()
  call @binary(%c, %b) : (index, index) -> ()
  call @binary(%b, %a) : (index, index) -> ()
  call @binary(%a, %a) : (index, index) -> ()
  call @casts(%a) : (index) -> ()
  call @casts(%c) : (index) -> ()
  %width = index.sizeof
  %true = index.bool.constant true
  vector.print %width : index
  vector.print %true : i1
  return
}
