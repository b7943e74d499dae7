-- bonk8 test carts/crown.p8 --tests tests/games/crown.lua

function test_it_can_be_finished(game)
 game.reach('state=="won"',{seconds=300})
 game.equal(state,"won")
end
