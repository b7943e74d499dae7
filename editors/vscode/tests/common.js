const { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");

const BONK8 = process.env.BONK8 ?? path.resolve(__dirname, "../../../target/debug/bonk8");

const GAME = {
  "game.p8": `pico-8 cartridge // http://www.pico-8.com
version 42
__lua__
#include moves.lua
local speed=2
hero={x=8,y=60,life=3,name="♥ ひ"}
film=cocreate(function()
 for beat=1,99 do
  yield()
 end
end)

function _update()
 walk(hero,speed)
 coresume(film)
 if (hero.x%20==0) hero.life-=1
 printh("at "..hero.x)
end

function _draw()
 cls(1)
 circfill(hero.x,hero.y,4,8)
 print(hero.life,2,2,7)
end
`,
  "moves.lua": "function walk(who,dx)\n local was=who.x\n who.x=was+dx\nend\n",
  "tests/walk.lua": "function test_walks(game)\n game.step(4)\n local x=hero.x\n game.equal(x,0)\nend\n",
};

/** A folder with these files, which lasts as long as the test. */
function folderWith(test, files) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "bonk8-")));
  test.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

module.exports = { BONK8, GAME, folderWith };
