-- Comes before a game's code. A restart runs all of the code again in the same Lua, with the globals and the machine as
-- they were at first, so that the test can go on.
_test = _test or (function(globals, next, flip, stop, suspend, again)
 local session, fresh = {}, {}
 for name, value in next, globals do fresh[name] = value end
 function session.restart(parameter)
  if session.is_inside then
   session.wish = {parameter}
   return suspend()
  end
  local cart = again(parameter)
  flip()
  for name in next, globals do globals[name] = nil end
  for name, value in next, fresh do globals[name] = value end
  globals._test = session
  cart()
  stop()
 end
 session.fresh = fresh
 return session
end)(_ENV, next, flip, stop, yield, _test_again)
run = _test.restart
--[[ the game, and one file of its tests ]]
-- The test runs as a coroutine between the game's frames.
;(function(test, session, api)
 local resume, fail, next, type, tostr, rawget = api.coresume, api.assert, api.next, api.type, api.tostr, api.rawget
 local function show(value, is_inner)
  if type(value) != "table" then return type(value) == "string" and '"' .. value .. '"' or tostr(value) end
  if is_inner then return "{...}" end
  local text, count = "", 0
  for key, item in next, value do
   count += 1
   if count > 1 then text ..= ", " end
   if count > 5 then return "{" .. text .. "...}" end
   text ..= (key == count and "" or tostr(key) .. "=") .. show(item, true)
  end
  return "{" .. text .. "}"
 end

 -- Adds a line for each place where the two differ. `seen` holds the pairs of tables that are being compared.
 local function compare(actual, expected, path, seen, lines)
  if actual == expected then return end
  if type(actual) != "table" or type(expected) != "table" then
   lines[#lines + 1] = (path != "" and "at " .. path .. ": " or "") .. "expected " .. show(expected) .. ", got " .. show(actual)
   return
  end
  seen[actual] = seen[actual] or {}
  if seen[actual][expected] then return end
  seen[actual][expected] = true
  local function inside(key) return path .. (type(key) == "string" and "." .. key or "[" .. show(key, true) .. "]") end
  for key, item in next, expected do compare(actual[key], item, inside(key), seen, lines) end
  for key, item in next, actual do
   if rawget(expected, key) == nil then compare(item, expected[key], inside(key), seen, lines) end
  end
 end

 local game = {hold = api._test_hold, screen = api._test_screen, restart = session.restart}
 function game.step(frames)
  for _ = 1, frames or 1 do api.yield() end
 end
 function game.equal(actual, expected, what)
  local lines, most = {}, 8
  compare(actual, expected, "", {}, lines)
  local text = lines[1]
  for index = 2, api.min(#lines, most) do text ..= "\n" .. lines[index] end
  if #lines > most then text ..= "\nand " .. #lines - most .. " more" end
  fail(not text, text and (what and what .. ": " or "") .. text)
 end

 -- The search reads expressions, so a function is put where one can call it.
 local function spelled(formula, what)
  if type(formula) == "string" then return formula end
  fail(type(formula) == "function", what .. " is an expression in quotes or a function, and not " .. show(formula))
  api.add(session.formulas, formula)
  return "_test.formulas[" .. #session.formulas .. "]()"
 end
 function game.reach(goal, options)
  options, session.formulas = options or {}, {}
  fail(type(options) == "table", "the options of reach are a table, such as {seconds=10}")
  for key, value in next, options do
   fail(({by = true, buttons = true, seconds = true, budget = true, seed = true})[key],
    "reach has no option " .. show(key) .. ": they are by, buttons, seconds, budget and seed")
   fail(key != "seconds" or type(value) == "number" and value > 0, "`seconds` is a number above 0")
  end
  local texts, buttons = {spelled(goal, "a goal")}, options.buttons and 0
  for hint in api.all(type(options.by) == "table" and options.by or {options.by}) do api.add(texts, spelled(hint, "a hint")) end
  fail(not buttons or type(options.buttons) == "table", "`buttons` is a list, such as {0,1,5}")
  for button in api.all(options.buttons) do
   fail(type(button) == "number" and button & ~8 >= 0 and button & ~8 <= 5, "a button is 0 to 5, and 8 more for the second player")
   buttons |= 1 << button
  end
  session.reaches = (session.reaches or 0) + 1
  api._test_reach(session.reaches, buttons, options.seconds, options.budget, options.seed or 1, api.unpack(texts))
  -- The route's last frame is marked by a button that no pad has.
  repeat api.yield() until api.btn(7, 7)
  api._test_hold()
  return true
 end

 -- After a restart, the test that is under way sees the new game's locals.
 session.test = session.test or test
 session.running = session.running or api.cocreate(test)
 api._test_join(session.test, test)
 local function go_on()
  if session.is_inside then return end
  session.is_inside = true
  fail(resume(session.running, game))
  if api.costatus(session.running) == "dead" then api._test_pass() end
  local wish = session.wish
  session.is_inside, session.wish = false, nil
  if wish then session.restart(wish[1]) end
 end
 local init, real_flip = _init, flip
 function _init()
  if init then init() end
  go_on()
 end
 function flip()
  go_on()
  real_flip()
 end
end)(THE_TEST, _test, _test.fresh)
