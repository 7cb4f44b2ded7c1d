#include "textflag.h"

// Go's assembler lacks these signed instructions. Operands are register numbers.
#define SMULL(m, n, d) WORD $(0x0e20c000 | m<<16 | n<<5 | d)  // d.8H = n.8B * m.8B
#define SMLAL2(m, n, d) WORD $(0x4e208000 | m<<16 | n<<5 | d) // d.8H += the same of the upper halves
#define SADALP(n, d) WORD $(0x4e606800 | n<<5 | d)            // d.4S += pairs of n.8H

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
