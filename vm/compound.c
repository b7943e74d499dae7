/* Compiles `target op= value`, evaluating the target once. [syntax/compound_evaluation]
   It follows the logic of Lua's lparser.c, which is under the MIT licence: see `bonk8 --licenses`. */

static void compound_assignment(LexState *ls, expdesc *target) {
  FuncState *fs = ls->fs;
  BinOpr op = getbinopr(ls->t.token);
  int line = ls->linenumber;
  expdesc left = *target, right;
  luaX_next(ls);
  if (target->k == VINDEXED) {
    /* Lua's own way to read a field would free the registers of its table and key, which the store still needs. */
    OpCode read = target->u.ind.vt == VLOCAL ? OP_GETTABLE : OP_GETTABUP;
    init_exp(&left, VRELOCABLE, luaK_codeABC(fs, read, 0, target->u.ind.t, target->u.ind.idx));
  }
  luaK_infix(fs, op, &left);
  expr(ls, &right);
  luaK_posfix(fs, op, &left, &right, line);
  luaK_storevar(fs, target, &left);
}
