// Unranked tensors are cast both ways, passed to functions and printed.
func.func private @printMemrefF32(tensor<*xf32>)

func.func private @describe(%t: tensor<*xf32>) {
  %c1 = arith.constant 1 : index
  %rank = tensor.rank %t : tensor<*xf32>
  %axis = arith.subi %rank, %c1 : index
  %last = tensor.dim %t, %axis : tensor<*xf32>
  vector.print %rank : index
  vector.print %last : index
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %cell = arith.constant dense<2.5> : tensor<f32>
  %any = tensor.cast %table : tensor<2x3xf32> to tensor<*xf32>
  %one = tensor.cast %cell : tensor<f32> to tensor<*xf32>
  call @describe(%any) : (tensor<*xf32>) -> ()
  %back = tensor.cast %any : tensor<*xf32> to tensor<?x3xf32>
  %x = tensor.extract %back[%c1, %c2] : tensor<?x3xf32>
  vector.print %x : f32
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  call @printMemrefF32(%one) : (tensor<*xf32>) -> ()
  return
}
