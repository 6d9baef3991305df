// Of a file in parts, the first that is valid and that the script accepts is reduced.
// RUN: tir-reduce %s --allow-unregistered-dialect --test grep --test-arg '^ *"x.bug"' | filecheck %s
// CHECK: builtin.module {
// CHECK-NEXT: "x.bug"() : () -> ()
// CHECK-NEXT: }

%a = tir.add %missing, %missing : i32

// -----

"x.other"() : () -> ()

// -----

%a = "x.make"() : () -> i32
"x.bug"(%a) {wide} : (i32) -> ()
