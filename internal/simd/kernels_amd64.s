#include "textflag.h"

// func dot(a, b *int8, n int) int32
//
// VPMADDUBSW wants one unsigned operand, so a's sign moves to b. A pair of
// products is at most 2*127*127, which fits its 16 bits.
TEXT ·dot(SB), NOSPLIT, $0-28
	MOVQ     a+0(FP), SI
	MOVQ     b+8(FP), DI
	MOVQ     n+16(FP), CX
	VPXOR    Y0, Y0, Y0
	VPCMPEQW Y1, Y1, Y1
	VPSRLW   $15, Y1, Y1 // sixteen ones

loop:
	VMOVDQU    (SI), Y2
	VMOVDQU    (DI), Y3
	VPSIGNB    Y2, Y3, Y3
	VPABSB     Y2, Y2
	VPMADDUBSW Y3, Y2, Y2
	VPMADDWD   Y1, Y2, Y2
	VPADDD     Y2, Y0, Y0
	ADDQ       $32, SI
	ADDQ       $32, DI
	SUBQ       $32, CX
	CMPQ       CX, $32
	JGE        loop

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+24(FP)
	RET

// func prefetch(p *byte, n int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), SI
	MOVQ n+8(FP), CX

loop:
	PREFETCHT0 (SI)
	ADDQ       $64, SI
	SUBQ       $64, CX
	JG         loop
	RET
