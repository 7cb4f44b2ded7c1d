#include "textflag.h"

// Go's assembler lacks these signed instructions. Operands are register numbers.
#define SMULL(m, n, d) WORD $(0x0e20c000 | m<<16 | n<<5 | d)  // d.8H = n.8B * m.8B
#define SMLAL2(m, n, d) WORD $(0x4e208000 | m<<16 | n<<5 | d) // d.8H += the same of the upper halves
#define SADALP(n, d) WORD $(0x4e606800 | n<<5 | d)            // d.4S += pairs of n.8H
#define SXTL(n, d) WORD $(0x0f08a400 | n<<5 | d)              // d.8H = n.8B
#define SMLALH(m, n, d) WORD $(0x0e608000 | m<<16 | n<<5 | d) // d.4S += n.4H * m.4H
#define SMLALH2(m, n, d) WORD $(0x4e608000 | m<<16 | n<<5 | d) // the same of the upper halves

// func dot(a, b *int8, n int) int32
//
// A pair of products is at most 2*127*127, which fits 16 bits.
TEXT ·dot(SB), NOSPLIT, $0-28
	MOVD a+0(FP), R0
	MOVD b+8(FP), R1
	MOVD n+16(FP), R2
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16

loop:
	VLD1.P 32(R0), [V2.B16, V3.B16]
	VLD1.P 32(R1), [V4.B16, V5.B16]
	SMULL(4, 2, 6)
	SMULL(5, 3, 7)
	SMLAL2(4, 2, 6)
	SMLAL2(5, 3, 7)
	SADALP(6, 0)
	SADALP(7, 1)
	SUB    $32, R2
	CMP    $32, R2
	BGE    loop

	VADD  V1.S4, V0.S4, V0.S4
	VADDV V0.S4, V0
	VMOV  V0.S[0], R0
	MOVW  R0, ret+24(FP)
	RET

// func prefetch(p *byte, n int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD p+0(FP), R0
	MOVD n+8(FP), R1

loop:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $64, R1
	BGT  loop
	RET

// PRODUCTS adds the products of each row, in V10 to V13, with each column, in V8
// and V9, to the sums in V0 to V7.
#define PRODUCTS(op) \
	op(8, 10, 0); op(9, 10, 1); \
	op(8, 11, 2); op(9, 11, 3); \
	op(8, 12, 4); op(9, 12, 5); \
	op(8, 13, 6); op(9, 13, 7)

// func tile(sums *[8]int32, rows *int16, columns *int8, width int)
TEXT ·tile(SB), NOSPLIT, $0-32
	MOVD sums+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD columns+16(FP), R5
	MOVD width+24(FP), R7
	ADD  R7<<1, R1, R2
	ADD  R7<<1, R2, R3
	ADD  R7<<1, R3, R4
	ADD  R7, R5, R6
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	VEOR V2.B16, V2.B16, V2.B16
	VEOR V3.B16, V3.B16, V3.B16
	VEOR V4.B16, V4.B16, V4.B16
	VEOR V5.B16, V5.B16, V5.B16
	VEOR V6.B16, V6.B16, V6.B16
	VEOR V7.B16, V7.B16, V7.B16

loop:
	VLD1.P 8(R5), [V8.B8]
	VLD1.P 8(R6), [V9.B8]
	VLD1.P 16(R1), [V10.H8]
	VLD1.P 16(R2), [V11.H8]
	VLD1.P 16(R3), [V12.H8]
	VLD1.P 16(R4), [V13.H8]
	SXTL(8, 8)
	SXTL(9, 9)
	PRODUCTS(SMLALH)
	PRODUCTS(SMLALH2)
	SUBS   $8, R7
	BGT    loop

	VADDP V1.S4, V0.S4, V0.S4
	VADDP V3.S4, V2.S4, V2.S4
	VADDP V5.S4, V4.S4, V4.S4
	VADDP V7.S4, V6.S4, V6.S4
	VADDP V2.S4, V0.S4, V0.S4
	VADDP V6.S4, V4.S4, V1.S4
	VST1  [V0.S4, V1.S4], (R0)
	RET
