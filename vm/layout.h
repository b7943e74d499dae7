/* The structures that both sides read: the name in C, the name in Rust, and the place with pointers of 64 bits and
   of 32. whole.c and src/lua/layout.rs each check their own half as they compile. */

SIZE(TValue, Slot, 16, 8);
FIELD(TValue, tt_, Slot, tag, 8, 4);
SIZE(TString, Text, 32, 24);
FIELD(TString, tsv.hash, Text, hash, 20, 16);
FIELD(TString, tsv.len, Text, length, 24, 20);
SIZE(Node, Node, 40, 20);
FIELD(Node, i_key.nk.tt_, Node, key_tag, 24, 12);
FIELD(Node, i_key.nk.next, Node, next, 32, 16);
FIELD(Table, lsizenode, Table, node_bits, 19, 15);
FIELD(Table, sizearray, Table, array_length, 20, 16);
FIELD(Table, array, Table, array, 24, 20);
FIELD(Table, node, Table, nodes, 32, 24);
FIELD(Table, metatable, Table, metatable, 48, 32);
FIELD(CClosure, nupvalues, Closure, upvalue_count, 18, 14);
FIELD(CClosure, upvalue, Closure, upvalues, 40, 24);
FIELD(CallInfo, func, Frame, function, 0, 0);
FIELD(lua_State, top, Thread, top, 24, 16);
FIELD(lua_State, l_G, Thread, global, 32, 20);
FIELD(lua_State, ci, Thread, frame, 40, 24);
FIELD(lua_State, stack_last, Thread, stack_end, 56, 32);
FIELD(global_State, ud, Global, shared, 8, 4);
SIZE(Progress, Progress, 12, 12);
FIELD(Progress, stage, Progress, stage, 8, 8);
FIELD(Shared, patience, Shared, patience, 8, 8);
FIELD(Shared, heap_bytes, Shared, heap_bytes, 16, 16);
FIELD(Shared, ram, Shared, ram, 24, 24);
FIELD(Shared, runtime, Shared, runtime, 32, 28);
FIELD(Shared, all_step, Shared, all_step, 40, 32);
FIELD(Shared, inext, Shared, inext, 56, 40);
FIELD(Shared, root, Shared, root, 64, 44);
FIELD(Shared, journal, Shared, journal, 72, 48);
FIELD(Shared, journal_length, Shared, journal_length, 80, 52);
FIELD(Shared, is_rerun, Shared, is_rerun, 84, 56);
FIELD(Shared, halted, Shared, halted, 85, 57);
SIZE(Native, Native, 16, 8);
FIELD(Native, upvalues, Native, upvalues, 8, 4);
