; What kernels on a GPU call.

; Whether this thread is the first of its launch to fail. If so, the record now names its failure.
define i1 @__xdsl_tir_claim(ptr %record, i64 %failure) alwaysinline {
  %field = getelementptr i8, ptr %record, i64 $Record_FAILURE
  %outcome = cmpxchg ptr %field, i64 0, i64 %failure syncscope("device") monotonic monotonic
  %first = extractvalue { i64, i1 } %outcome, 1
  ret i1 %first
}

; Waits for every thread of the grid. Once any thread has failed, it ends the caller instead.
;
; One thread of each block counts its arrival. The count never goes down, so the barrier opens when
; it reaches the next multiple of the number of blocks.
define void @__xdsl_tir_grid_barrier(ptr %record) alwaysinline convergent {
  %arrivals = getelementptr i8, ptr %record, i64 $Record_ARRIVALS
  %failure = getelementptr i8, ptr %record, i64 $Record_FAILURE
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %xy = or i32 %x, %y
  %xyz = or i32 %xy, %z
  %leads = icmp eq i32 %xyz, 0
  br i1 %leads, label %arrive, label %rejoin

arrive:
  %width = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %height = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %depth = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %area = mul i32 %width, %height
  %volume = mul i32 %area, %depth ; They are all resident, so they are few.
  %blocks = zext i32 %volume to i64
  call void @llvm.nvvm.membar.gl()
  %before = atomicrmw add ptr %arrivals, i64 1 syncscope("device") monotonic
  %early = urem i64 %before, %blocks
  %opened = sub i64 %before, %early
  %opens = add i64 %opened, %blocks
  br label %wait

wait:
  %arrived = load volatile i64, ptr %arrivals
  %so.far = load volatile i64, ptr %failure
  %closed = icmp ult i64 %arrived, %opens
  %sound = icmp eq i64 %so.far, 0
  %stay = and i1 %closed, %sound
  br i1 %stay, label %wait, label %leave

leave:
  call void @llvm.nvvm.membar.gl()
  br label %rejoin

rejoin:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %by.now = load volatile i64, ptr %failure
  %failed = icmp ne i64 %by.now, 0
  br i1 %failed, label %end, label %done

end:
  call void @llvm.nvvm.exit()
  unreachable

done:
  ret void
}
