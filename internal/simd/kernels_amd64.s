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

// ROW adds 16 products of one row with each column, in Y8 and Y9, to two sums.
#define ROW(row, sum0, sum1) \
	VMOVDQU  row, Y10        \
	VPMADDWD Y8, Y10, Y11    \
	VPMADDWD Y9, Y10, Y12    \
	VPADDD   Y11, sum0, sum0 \
	VPADDD   Y12, sum1, sum1

// func tile(sums *[8]int32, rows *int16, columns *int8, width int)
TEXT ·tile(SB), NOSPLIT, $0-32
	MOVQ sums+0(FP), AX
	MOVQ rows+8(FP), SI
	MOVQ columns+16(FP), DI
	MOVQ width+24(FP), DX
	MOVQ DX, CX
	LEAQ (SI)(DX*4), BX // the third row
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7

loop:
	VPMOVSXBW (DI), Y8
	VPMOVSXBW (DI)(DX*1), Y9
	ROW((SI), Y0, Y1)
	ROW((SI)(DX*2), Y2, Y3)
	ROW((BX), Y4, Y5)
	ROW((BX)(DX*2), Y6, Y7)
	ADDQ      $16, DI
	ADDQ      $32, SI
	ADDQ      $32, BX
	SUBQ      $16, CX
	JG        loop

	VPHADDD    Y1, Y0, Y0
	VPHADDD    Y3, Y2, Y2
	VPHADDD    Y5, Y4, Y4
	VPHADDD    Y7, Y6, Y6
	VPHADDD    Y2, Y0, Y0
	VPHADDD    Y6, Y4, Y4
	VPERM2I128 $0x20, Y4, Y0, Y1
	VPERM2I128 $0x31, Y4, Y0, Y2
	VPADDD     Y1, Y2, Y0
	VMOVDQU    Y0, (AX)
	VZEROUPPER
	RET
