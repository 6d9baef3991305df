/* One flat image, with its zeros written out, which starts with the function that boot.s calls. */
ENTRY(start)
SECTIONS {
  . = 0x200000;
  .image : { *(.start) *(.text* .rodata* .data* .got* .bss*) }
  /DISCARD/ : { *(.eh_frame* .comment .note*) }
}
