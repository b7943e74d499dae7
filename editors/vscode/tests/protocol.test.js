// `bonk8 debug`, through the protocol's own test client.

const { DebugClient } = require("@vscode/debugadapter-testsupport");
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { copyFileSync } = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");

const { BONK8, GAME, folderWith } = require("./common");

class Editor extends DebugClient {
  constructor(t, files = GAME) {
    super(BONK8, "debug", "bonk8");
    this.defaultTimeout = 60_000;
    this.folder = folderWith(t, files);
    this.printed = "";
    this.on("output", ({ body }) => (this.printed += body.output));
    t.after(() => this.stop());
  }

  ask = async (command, args) => (await this.send(command, args)).body;

  setLines = async (file, breakpoints) =>
    (await this.ask("setBreakpoints", { source: { path: path.join(this.folder, file) }, breakpoints })).breakpoints;

  async open(launch = {}) {
    await this.start();
    await Promise.all([this.waitForEvent("initialized"), this.initializeRequest()]);
    await this.ask("launch", { program: "game.p8", cwd: this.folder, headless: true, ...launch });
    return this;
  }

  /** Gives the reason and the place of the stop that a request leads to. */
  async go(command = "configurationDone") {
    const [{ body }] = await Promise.all([this.waitForEvent("stopped"), this.send(command, { threadId: 1 })]);
    this.stopped = body;
    this.frames = (await this.ask("stackTrace", { threadId: body.threadId })).stackFrames;
    return `${body.reason} ${this.frames[0].source.name}:${this.frames[0].line}`;
  }

  value = async (expression, context = "watch") => (await this.ask("evaluate", { expression, context, frameId: this.frames[0].id })).result;

  async scope(name, frame = this.frames[0]) {
    return (await this.ask("scopes", { frameId: frame.id })).scopes.find((scope) => scope.name === name);
  }

  async members({ variablesReference }) {
    return Object.fromEntries((await this.ask("variables", { variablesReference })).variables.map((it) => [it.name, it]));
  }
}

const values = (members) => Object.values(members).map(({ name, value }) => `${name}=${value}`);

test("it stops on entry, and steps in, over, out and back", async (t) => {
  const editor = await new Editor(t).open({ stopOnEntry: true });
  assert.equal(await editor.go(), "entry game.p8:5");
  await editor.setLines("game.p8", [{ line: 14 }]);
  assert.equal(await editor.go("continue"), "breakpoint game.p8:14");
  const places = [];
  for (const command of ["stepIn", "next", "stepOut", "next", "stepBack", "stepBack", "stepBack", "stepBack", "stepBack"]) {
    places.push((await editor.go(command)).replace("step ", ""));
  }
  assert.equal(places.join(" "), "moves.lua:2 moves.lua:3 game.p8:15 game.p8:16 game.p8:15 moves.lua:3 moves.lua:2 game.p8:14 game.p8:7");
});

test("a breakpoint can be set before the launch", async (t) => {
  const editor = new Editor(t);
  await editor.start();
  await editor.initializeRequest();
  const [{ verified, line }] = await editor.setLines("moves.lua", [{ line: 1 }]);
  await editor.ask("launch", { program: path.join(editor.folder, "game.p8"), headless: true });
  assert.deepEqual([verified, line, await editor.go()], [true, 2, "breakpoint moves.lua:2"]);
});

test("breakpoints have conditions, hit counts and messages, and work in reverse", async (t) => {
  const editor = await new Editor(t).open();
  await editor.setLines("moves.lua", [{ line: 3, condition: "was%4==0", hitCondition: "3" }]);
  await editor.setLines("game.p8", [{ line: 21, logMessage: "{hero.name} is at {flr(hero.x/2)}" }]);
  assert.equal(await editor.go(), "breakpoint moves.lua:3");
  assert.equal(await editor.value("was"), "16");
  assert.match(editor.printed, /^at 10\n♥ ひ is at 5\n.*at 16\n♥ ひ is at 8\n$/s);
  assert.equal(await editor.go("reverseContinue"), "breakpoint moves.lua:3");
  assert.equal(await editor.value("was"), "12");
});

test("variables open lazily in each frame and thread, and can be set", async (t) => {
  const editor = await new Editor(t).open();
  await editor.setLines("moves.lua", [{ line: 3, hitCondition: "2" }]);
  await editor.go();
  assert.deepEqual(editor.frames.map((frame) => frame.name), ["walk", "_update"]);
  const locals = await editor.scope("Locals");
  assert.deepEqual(values(await editor.members((await editor.members(locals)).who)), ["life=3", 'name="♥ ひ"', "x=10", "y=60"]);
  assert.deepEqual(values(await editor.members(await editor.scope("Upvalues", editor.frames[1]))), ["speed=2"]);
  assert.deepEqual(Object.keys(await editor.members(await editor.scope("Globals"))), ["_draw", "_update", "film", "hero", "walk"]);
  assert.deepEqual((await editor.ask("threads")).threads.map((thread) => thread.name), ["main", "film"]);
  const [waiting] = (await editor.ask("stackTrace", { threadId: 2 })).stackFrames;
  assert.deepEqual([waiting.line, ...values(await editor.members(await editor.scope("Locals", waiting)))], [9, "beat=1"]);
  const made = await editor.ask("evaluate", { expression: "split('a,b')" });
  assert.deepEqual(values(await editor.members(made)), ['[1]="a"', '[2]="b"']);

  assert.equal((await editor.ask("setVariable", { ...locals, name: "dx", value: "dx*20" })).value, "40");
  await editor.value("who.name='b'", "repl");
  await editor.go("next");
  assert.equal(await editor.value("hero.name..hero.x"), '"b50"');
  assert.match(await editor.value("changed hero.x", "repl"), /moves.lua:3: frame 2: hero.x went from 10 to 50/);
  const memory = await editor.ask("readMemory", { memoryReference: "0x6000", offset: 1, count: 2 });
  assert.deepEqual([memory.address, [...Buffer.from(memory.data, "base64")]], ["0x6001", [0x11, 0x11]]);
});

test("a data breakpoint on a local's field stops in both directions", async (t) => {
  const editor = await new Editor(t).open();
  await editor.setLines("moves.lua", [{ line: 3, hitCondition: "1" }]);
  await editor.go();
  await editor.setLines("moves.lua", []);
  const locals = await editor.scope("Locals");
  assert.equal((await editor.ask("dataBreakpointInfo", { ...locals, name: "was" })).dataId, null);
  const { dataId } = await editor.ask("dataBreakpointInfo", { ...(await editor.members(locals)).who, name: "life" });
  assert.equal(dataId, "hero.life");
  await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId }] });
  await editor.go("continue");
  assert.deepEqual([await editor.go("continue"), await editor.value("hero.life")], ["data breakpoint game.p8:16", "1"]);
  await editor.go("reverseContinue");
  assert.deepEqual([await editor.go("reverseContinue"), await editor.value("hero.x")], ["data breakpoint game.p8:16", "20"]);
});

test("it stops on an error, in a coroutine too, and then ends with status 1", async (t) => {
  const code = "c=cocreate(function()\n local n=4\n n.x=1\nend)\ncoresume(c)\nboom()";
  const editor = await new Editor(t, { "game.lua": code }).open({ program: "game.lua" });
  assert.deepEqual([await editor.go(), editor.stopped.threadId, await editor.value("n")], ["exception game.lua:3", 2, "4"]);
  assert.equal(await editor.go("continue"), "exception game.lua:6");
  assert.match((await editor.ask("exceptionInfo", { threadId: 1 })).description, /boom/);
  const [exited] = await Promise.all([editor.waitForEvent("exited"), editor.waitForEvent("terminated"), editor.send("continue")]);
  assert.equal(exited.body.exitCode, 1);
});

test("breakpoints follow a game into its next cart and back", async (t) => {
  const files = { ...GAME, "title.lua": "flip()\nload('game.p8')" };
  const editor = await new Editor(t, files).open({ program: "title.lua" });
  await editor.setLines("title.lua", [{ line: 2 }]);
  assert.equal((await editor.setLines("moves.lua", [{ line: 2 }]))[0].reason, "pending");
  const places = [await editor.go(), await editor.go("continue"), await editor.go("reverseContinue"), await editor.go("next")];
  assert.deepEqual(places, ["breakpoint title.lua:2", "breakpoint moves.lua:2", "breakpoint title.lua:2", "step game.p8:5"]);
});

test("a cart in an endless loop can be paused", async (t) => {
  const editor = await new Editor(t, { "game.lua": "n=0\nwhile true do\n n+=1\nend" }).open({ program: "game.lua", frames: 1e9 });
  await editor.send("configurationDone");
  assert.match(await editor.go("pause"), /^pause game.lua:[13]$/);
});

test("it plays a replay from a state, for so many frames", async (t) => {
  const files = { "game.lua": "n=0 function _update() n+=1 if (btn(5)) printh(n)\nend", "keys.txt": "7 x\n" };
  const editor = new Editor(t, files);
  spawnSync(BONK8, ["run", "game.lua", "--headless", "--frames", "5", "--save-state", "five"], { cwd: editor.folder });
  await editor.open({ program: "game.lua", state: "five", input: "keys.txt", frames: 4 });
  await Promise.all([editor.waitForEvent("terminated"), editor.send("configurationDone")]);
  assert.match(editor.printed, /^(7\n)?8\n9\n$/);
});

test("a failed test names its frame, and leaves a file that opens it there", async (t) => {
  const editor = new Editor(t);
  assert.match(spawnSync(BONK8, ["test"], { cwd: editor.folder, encoding: "utf8" }).stderr, /frame 4.*test_walks\.failed\.json/);
  await editor.open({ program: "tests/test_walks.failed.json" });
  await editor.setLines("tests/walk.lua", [{ line: 3 }]);
  assert.equal(await editor.go(), "breakpoint walk.lua:3");
  assert.deepEqual([await editor.go("continue"), await editor.value("x")], ["exception walk.lua:4", "16"]);
});

test("the first version of a failed test's file opens", async (t) => {
  const editor = new Editor(t);
  copyFileSync(path.join(__dirname, "../../../tests/kept/test_walks.failed.json"), path.join(editor.folder, "tests/kept.failed.json"));
  await editor.open({ program: "tests/kept.failed.json" });
  assert.deepEqual([await editor.go(), editor.stopped.description], ["pause game.p8:14", "Paused in frame 3"]);
});

test("bad requests get clear answers, and it goes on", async (t) => {
  const editor = new Editor(t);
  await assert.rejects(editor.open({ program: "none.p8" }), /none\.p8/);
  await assert.rejects(editor.ask("next"), /send `launch` first/);
  await editor.ask("launch", { program: path.join(editor.folder, "game.p8"), headless: true });
  const lines = [{ line: 12 }, { line: 99 }, { line: 15, condition: "x==" }, { line: 15, hitCondition: "often" }];
  const [blank, beyond, ...broken] = await editor.setLines("game.p8", lines);
  assert.deepEqual([blank.verified, blank.line, beyond.verified], [true, 14, false]);
  assert.ok([blank, beyond, ...broken].every(({ message }) => message) && broken.every(({ verified }) => !verified));
  await assert.rejects(editor.ask("stackTrace", { threadId: 1 }), /pause it first/);
  await editor.go();
  await assert.rejects(editor.ask("dance"), /does not know/);
  await assert.rejects(editor.ask("variables", { variablesReference: "many" }), /not the protocol's/);
  await assert.rejects(editor.ask("variables", { variablesReference: 99 }), /no list of variables/);
  await assert.rejects(editor.value("(function() while true do end end)()"), /endless loop/);
  await assert.rejects(editor.value("hero.x=1"), /not an expression/);
  editor.outputStream.write("Content-Length: 5\r\n\r\n{oops");
  await editor.setLines("game.p8", [{ line: 15, condition: "nothing.x" }]);
  assert.equal(await editor.go("continue"), "breakpoint game.p8:15");
  assert.match(editor.stopped.text, /nothing/);
});
