-- bonk8 test carts/platformer.p8 --tests tests/games/platformer.lua

function test_it_can_be_finished(game)
 game.reach('state=="won"',{seconds=300})
 game.equal(state,"won")
end
