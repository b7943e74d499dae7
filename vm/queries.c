/* Code that the explorer runs in a cart after each frame, to read its values. Copying the cart for that would take
   longer than the frame. So it runs in the cart's own heap, and what it makes there is left out of the cart's counts.
   No snapshot reaches it, and a collection frees it, after which it is compiled again. */

/* A thread whose stack holds the query of this number as a function, or else Lua's complaint about its code. */
lua_State *bonk8_begin_query(lua_State *L, int number, const char *code, size_t length, int arguments) {
  Vm *vm = vm_of(L);
  Queries *queries = &vm->queries;
  vm->before_query = (Counts){vm->shared.heap_bytes, vm->collect_above, vm->serials};
  vm->collect_above += HEAP_LIMIT / 2;
  lua_State *thread = queries->thread;
  if (!thread || thread->status != LUA_OK || thread->ci != &thread->base_ci) thread = queries->thread = new_thread(L);
  lua_settop(thread, 0);
  if (queries->functions[number]) {
    setclLvalue(L, thread->top++, queries->functions[number]);
  } else if (luaL_loadbufferx(thread, code, length, "=query", "t") == LUA_OK) {
    queries->functions[number] = clvalue(thread->top - 1);
    decode(queries->functions[number]->l.p);
  }
  lua_checkstack(thread, arguments + LUA_MINSTACK);
  return thread;
}

void bonk8_end_query(lua_State *L) {
  Vm *vm = vm_of(L);
  vm->unseen_bytes -= vm->shared.heap_bytes - vm->before_query.heap_bytes;
  vm->shared.heap_bytes = vm->before_query.heap_bytes;
  vm->collect_above = vm->before_query.collect_above;
  vm->serials = vm->before_query.serials;
}
