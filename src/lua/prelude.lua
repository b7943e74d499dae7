-- The part of PICO-8 that is itself Lua, because it calls whatever its names mean at that moment. It is one chunk
-- with the cart, and so sees the cart's top-level locals and its `_ENV`. [loop/local_callbacks, loop/replaced_steps]

-- [syntax/redefine_api]
function foreach(list, action)
  for item in all(list) do action(item) end
end

--[[ the cart's code ]]

;(function()
  if _init then _init() end
  if not (_update or _update60 or _draw) then return end

  -- The rate is chosen once. [loop/order_60]
  local at_60 = _update60 ~= nil
  if at_60 then _update = nil end
  _set_fps(at_60 and 60 or 30)
  _set_mainloop_exists(2)

  while true do
    -- A frame has two updates if the last was over budget, and twice as many if `_update60` appeared late.
    -- [cpu/over_budget_30, loop/switch_rate]
    local fast = at_60 or _update60
    for update = 1, (fast and 60 or 30) / stat(7) do
      _update_buttons(fast and 1 or 2)
      if update == 1 then _startframe() end
      _mark_cpu(0)
      if fast then _update60() elseif _update then _update() end
    end
    _mark_cpu(1)
    if _draw then _draw() end
    _update_framerate()
    flip()
  end
end)()
