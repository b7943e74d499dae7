/* Spreads Lua's instructions over 64 bits, so that the interpreter needs one load for each operand. Lua's own macros go
   on working, from these positions. */

/* Read as a whole field, an operand is the distance in bytes to its register or constant. */
#define VALUE_SHIFT (sizeof(TValue) == 16 ? 4 : 3)
#define INSTRUCTION_SHIFT 3

#undef POS_A
#undef POS_C
#undef POS_B
#undef POS_Bx
#define POS_A (16 + VALUE_SHIFT)
#define POS_C (32 + VALUE_SHIFT)
#define POS_B (48 + VALUE_SHIFT)
#define POS_Bx (32 + INSTRUCTION_SHIFT)

typedef struct Fields {
  uint8_t opcode;
  /* From decode.c. */
  uint8_t form;
  uint16_t a;
  union {
    struct { uint16_t c, b; };
    uint32_t bx;
  };
} Fields;

#define fields_of(instruction) ((Fields *)(instruction))

_Static_assert(sizeof(Fields) == sizeof(Instruction) && sizeof(Instruction) == 1 << INSTRUCTION_SHIFT, "Fields");
_Static_assert(sizeof(TValue) == 1 << VALUE_SHIFT, "VALUE_SHIFT");
