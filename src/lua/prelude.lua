-- The part of PICO-8 that is itself Lua, because it calls whatever the cart's globals name at that moment.
-- `system` holds the functions that carts do not see.
local system = ...
local begin_loop, begin_frame, begin_update, end_frame =
  system.begin_loop, system.begin_frame, system.begin_update, system.end_frame

-- [syntax/redefine_api]
function foreach(list, action)
  for item in all(list) do action(item) end
end

local at_60

-- The rate is chosen once, after `_init`. [loop/order_60]
local function start()
  at_60 = _update60 ~= nil
  if at_60 then _update = nil end
  begin_loop(at_60 and 60 or 30)
end

local function frame()
  for _ = 1, begin_frame() do
    if at_60 or _update60 then
      -- One that appears late runs twice in each frame. [loop/switch_rate]
      for _ = 1, at_60 and 1 or 2 do
        begin_update(1)
        _update60()
      end
    else
      begin_update(2)
      if _update then _update() end
    end
  end
  if _draw then _draw() end
  end_frame()
  flip()
end

return function(cart)
  cart()
  if _init then _init() end
  if _update or _update60 or _draw then
    start()
    while true do frame() end
  end
end
