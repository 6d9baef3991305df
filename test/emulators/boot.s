# A boot sector. It goes straight to 64-bit mode, enables AVX-512, and calls the code at PROGRAM.

        .set PROGRAM, 0x200000
        .set STACK, 0x4000000
        .set TABLES, 0x1000             # Three pages, one for each level of the page tables.

        .code16
        .globl _start
_start: cli
        cld
        xor %ax, %ax
        mov %ax, %ds
        mov %ax, %es
        in $0x92, %al                   # Enable the address line A20.
        or $2, %al
        out %al, $0x92

        mov $TABLES, %di                # Map the first GiB to itself, in pages of 2 MiB.
        mov $3 * 4096, %cx
        xor %al, %al
        rep stosb
        movl $TABLES + 0x1003, TABLES   # Present and writable.
        movl $TABLES + 0x2003, TABLES + 0x1000
        mov $TABLES + 0x2000, %di
        mov $0x83, %eax                 # Present, writable and large.
        mov $512, %cx
1:      mov %eax, (%di)
        add $0x200000, %eax
        add $8, %di
        loop 1b
        mov $TABLES, %eax
        mov %eax, %cr3

        mov $0x40620, %eax              # PAE, OSFXSR, OSXMMEXCPT and OSXSAVE.
        mov %eax, %cr4
        mov $0xc0000080, %ecx           # The long-mode bit of EFER.
        rdmsr
        or $0x100, %eax
        wrmsr
        lgdt descriptor
        mov $0x80000003, %eax           # Paging, a coprocessor and protection.
        mov %eax, %cr0
        ljmp $8, $long_mode

        .code64
long_mode:
        xor %ecx, %ecx                  # XCR0: the x87, SSE, AVX, mask and ZMM registers.
        xor %edx, %edx
        mov $0xe7, %eax
        xsetbv
        mov $STACK, %esp
        mov $PROGRAM, %eax
        call *%rax
        hlt

        .balign 8
segments:
        .quad 0, 0x00209a0000000000     # The null segment, and one of 64-bit code.
descriptor:
        .word 15
        .long segments

        .org 510
        .word 0xaa55
