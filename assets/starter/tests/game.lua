-- `bonk8 test {name}.p8` runs each test_ function in a new game

function test_the_hero_walks_right(game)
 game.hold(➡️)
 game.step(10)
 game.equal(hero.x,80)
end

function test_a_coin_scores(game)
 hero.x,hero.y=coins[1].x,coins[1].y
 game.step()
 game.equal(score,1)
end

-- bonk8 finds the buttons itself, and again whenever the game has changed
function test_it_can_be_won(game)
 game.reach("#coins==0")
end
