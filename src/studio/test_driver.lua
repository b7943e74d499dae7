-- Follows a game's code and one file of its tests. The test runs as a coroutine between the game's frames.
;(function(test, hold, screen, pass)
 local resume, fail, is_done, suspend = coresume, assert, costatus, yield
 local function show(value)
  return type(value) == "string" and '"' .. value .. '"' or tostr(value)
 end
 local game = {hold = hold, screen = screen}
 function game.step(frames)
  for _ = 1, frames or 1 do suspend() end
 end
 function game.equal(actual, expected, what)
  fail(actual == expected, (what and what .. ": " or "") .. "expected " .. show(expected) .. ", got " .. show(actual))
 end

 local running, is_inside = cocreate(test), false
 local function go_on()
  if is_inside then return end
  is_inside = true
  fail(resume(running, game))
  if is_done(running) == "dead" then pass() end
  is_inside = false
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
end)(THE_TEST, _test_hold, _test_screen, _test_pass)
