//! The collision functions as a cart sees them. The geometry has its own tests, in `src/collision`.

mod common;

use common::{Folder, play};

const SETUP: &str = "
    function box(x,y) return {x=x,y=y,hb={0,0,7,7}} end
    function say(...) local s='' for i=1,select('#',...) do s..=' '..tostr((select(i,...))) end printh(sub(s,2)) end
";

#[track_caller]
fn check(code: &str, wanted: &str) {
    let ran = play(&format!("{SETUP}{code}"));
    assert_eq!((ran.out.trim_end(), ran.err.as_str()), (wanted, ""));
}

#[test]
fn screen_mode_closes_the_gap_of_the_plain_rule() {
    check("say(collided(box(0,0),box(7.5,0)),collided(box(0,0),box(7.5,0),'screen'))", "false true");
}

#[test]
fn pixel_mode_reads_the_sheet_as_it_is_now() {
    let code = "hbset(1,0,0,7,7) sset(8,0,7) a,b={x=0,y=0,spr=1},{x=-7,y=0,spr=1}
        say(collided(a,b,'pixel')) b.flip_x=true say(collided(a,b,'pixel')) sset(8,0,0) say(collided(a,b,'pixel'))";
    check(code, "false\ntrue\nfalse");
}

#[test]
fn a_named_box_exists_only_on_its_own_frames_and_flips_with_the_sprite() {
    let code = "hbset(6,6,2,11,5,'sword') a={x=10,y=0,spr=6.5,hb='sword'}
        say(hbget(a)) a.flip_x=1 say(hbget(a)) a.spr=7 say(hbget(a),collided(a,box(10,0)))";
    check(code, "16 2 21 5\n6 2 11 5\n[nil] false");
}

#[test]
fn fields_are_read_and_written_through_metatables() {
    let code = "real=box(0,0) a=setmetatable({},{__index=function(_,k) return real[k] end,__newindex=real})
        say(hbmove(a,20,0,0,0,{box(12,0)})) say(real.x,rawget(a,'x'))";
    check(code, "-1 0 [table]\n4 [nil]");
}

#[test]
fn a_resting_object_reports_the_floor_on_every_frame() {
    let code = "fset(1,1) mset(0,2,1) a=box(0,0) hbmove(a,0,30) for i=1,3 do local _,ny=hbmove(a,0,.2) say(ny,a.y) end";
    check(code, "-1 8\n-1 8\n-1 8");
}

#[test]
fn a_one_way_tile_stops_only_a_move_down_onto_it() {
    let code = "fset(1,2) mset(0,2,1) a=box(0,30) say(hbmove(a,0,-30,1,2)) say(hbmove(a,0,30,1,2)) say(a.y)";
    check(code, "0 0 [nil]\n0 -1 [nil]\n8");
}

#[test]
fn outside_the_map_is_empty_even_if_tile_0_is_solid() {
    check("fset(0,1) say(hbmap(box(-9,0),1),hbmap(box(0,512),1),hbmap(box(-7,509),1))", "[nil] [nil] 0 63");
}

#[test]
fn hbpairs_gives_the_pairs_of_the_double_loop_in_its_order() {
    let code = "as,bs={},{} for i=1,150 do add(as,box(rnd(200)-100,rnd(99))) add(bs,box(rnd(200)-100,rnd(99))) end
        bs[9].hb={-50,-50,50,50}
        for others in all{bs,as} do
         local step,n=hbpairs(as,others!=as and others or nil),0
         for i=1,150 do for j=others==as and i+1 or 1,150 do
          if collided(as[i],others[j]) then local a,b=step() assert(a==as[i] and b==others[j]) n+=1 end
         end end
         say(n>50,step())
        end";
    check(code, "true [nil]\ntrue [nil]");
}

#[test]
fn a_deleted_object_gives_no_more_pairs() {
    let code = "as,bs={box(0,0),box(1,0),box(2,0)},{box(3,0),box(4,0)}
        for a,b in hbpairs(as,bs) do say(a.x,b.x) del(as,a) del(bs,b) end";
    check(code, "0 3\n1 4");
}

#[test]
fn a_frame_that_is_wider_does_not_walk_through_a_wall_nor_catch_on_its_seams() {
    let code = "fset(1,1) for y=0,9 do mset(4,y,1) end a=box(8,4)
        for i=1,120 do a.hb[3]=6+i\\8%2 hbmove(a,.5,0) end
        a.hb[3]=7 say(a.x,hbmove(a,1,30)) say(a.y,hbmove(a,-1,0))";
    check(code, "25 -1 0 [nil]\n34 0 0 [nil]");
}

#[test]
fn the_cells_that_blocked_are_listed_by_rows() {
    let code = "fset(1,1) mset(2,0,1) mset(2,1,1) mset(1,2,1) mset(2,2,1)
        local nx,ny,_,cells=hbmove(box(8,4),3,9,{})
        for cell in all(cells) do say(cell.x,cell.y,cell.nx,cell.ny) end
        say(nx,ny,hbmove(box(0,0),1,1,{}))";
    check(code, "2 0 -1 0\n2 1 -1 0\n1 2 0 -1\n-1 -1 0 0 [nil] [nil]");
}

#[test]
fn a_nudge_slips_into_a_doorway_but_never_against_the_move() {
    let code = "fset(1,1) mset(2,0,1) mset(2,2,1)
        for try in all{{6,0,{nudge=2}},{5,0,{nudge=2}},{10,0,{nudge=2}},{10,.1,{nudge=2}},{6,0,{nudge_up=2}}} do
         local a=box(8,try[1]) hbmove(a,3,try[2],try[3]) say(a.x,flr(a.y))
        end
        for dy in all{-3,3} do local a=box(22,8) hbmove(a,0,dy,{nudge_up=2}) say(a.x,a.y) end";
    check(code, "11 8\n8 5\n11 8\n8 10\n8 6\n24 5\n22 8");
}

#[test]
fn hbof_follows_its_object_and_lists_skip_that() {
    let code = "hbset(1,0,0,7,7) hbset(1,6,2,11,5,'sword') hero,foe={x=0,y=0,spr=1},box(20,0)
        sword=hbof(hero,'sword') say(#hball(sword,{hero,foe}),hbpairs({hero,sword})())
        hero.x=9 say(hbfirst(sword,{hero,foe})==foe) hbmove(sword,1,0) say(hero.x,hero.hb)";
    check(code, "0 [nil]\ntrue\n10 [nil]");
}

#[test]
fn hbsep_gives_the_shortest_way_out() {
    check(
        "for at in all{{1,-6},{7.9,2},{0,0},{8,0}} do say(hbsep(box(unpack(at)),box(0,0))) end",
        "0 -2\n1 0\n0 -8\n[nil]",
    );
}

#[test]
fn hbpush_carries_stacks_pushes_and_crushes() {
    let code = "fset(1,1) mset(0,0,1) mset(6,4,1)
        lift,crate,hero,aside=box(0,32),box(2.5,24),box(1,16),box(12,32) loose={hero,aside,crate}
        rules={list={lift,crate}}
        say(#hbpush(lift,6.5,0,loose,rules),lift.x,crate.x,hero.x,aside.x)
        say(#hbpush(lift,0,-8,loose,rules),crate.y,hero.y,aside.y)
        crushed=hbpush(lift,0,-1,loose,rules) say(#crushed,crushed[1]==hero,lift.y,hero.y)
        lift.y=32 say(hbpush(lift,30,0,{aside})[1]==aside,aside.x)";
    check(code, "0 6.5 8.5 7 14\n0 16 8 32\n1 true 23 8\ntrue 40");
}

#[test]
fn a_row_of_crates_gives_way_until_it_meets_a_wall() {
    let code = "fset(1,1) mset(6,0,1) hero,near,far=box(0,0),box(10,0),box(20.5,0) rules={push={far,hero,near}}
        for dx in all{5,.5,.5,99,.1,-1} do
         local nx,_,other=hbmove(hero,dx,0,rules) say(hero.x,near.x,far.x,nx,other==near)
        end";
    let free = "5 13 21.5 0 false\n5.5 13 21.5 0 false\n6 14 22.5 0 false";
    check(code, &format!("{free}\n24 32 40.5 -1 true\n24 32 40.5 -1 true\n23 32 40.5 0 false"));
}

#[test]
fn one_stuck_crate_holds_back_all_and_a_crate_in_both_lists_gives_way() {
    let code = "hero,free,stuck,post=box(0,4),box(8,0),box(8,8),box(19,9)
        say(hbmove(hero,9,0,{list={post,free,stuck},push={free,stuck}})) say(hero.x,free.x,stuck.x,post.x)";
    check(code, "-1 0 [table] [nil]\n3 11 11 19");
}

#[test]
fn a_lift_carries_the_crates_of_its_rules() {
    check("lift,crate=box(0,8),box(0,0) hbpush(lift,3,0,{},{push={crate}}) say(crate.x)", "3");
}

#[test]
fn hbdraw_crosses_what_gives_way() {
    check("hbdraw({list={box(0,0)},push={box(10,0)}},9) say(pget(0,0),pget(3,3),pget(10,4),pget(13,3))", "9 0 9 9");
}

#[test]
fn the_overlay_shows_what_was_pushed() {
    let code = "hero,crate=box(0,20),box(8,20) function _draw() hbmove(hero,1,0,{push={crate}}) end";
    let folder = Folder::with(&[("game.lua", &format!("{SETUP}{code}"))]);
    folder.bonk8("run game.lua --headless --frames 2 --screenshot s.png --hitboxes");
    assert_eq!(image::open(folder.path("s.png")).unwrap().into_rgb8()[(17, 27)].0, bonk8::PALETTE[9]);
}

#[test]
fn an_argument_that_is_ignored_gets_one_notice() {
    let ran = play(&format!(
        "{SETUP} for i=1,2 do hbmap(box(0,0),1,'pixel') hbget(box(0,0),'sword') hbsep(box(0,0),box(0,0),nil) end"
    ));
    assert_eq!((ran.status, ran.err.lines().count()), (Some(0), 2));
    assert!(ran.err.contains("hbmap ignores its argument #3: it takes no mode") && ran.err.contains("hbof(a,name)"));
}

#[test]
fn check_warns_of_a_box_name_that_no_sprite_has() {
    let code = "hbset(1,0,0,1,1,'sword') a={x=0,y=0,spr=1,hb='swrod'} a.hb='sword' hbdraw(hbof(a,'shield'))";
    let ran = Folder::with(&[("game.lua", code)]).bonk8("check game.lua");
    assert_eq!(ran.err.matches("no sprite has a box called").count(), 2, "{}", ran.err);
    assert!(ran.err.contains("`swrod`") && ran.err.contains("did you mean `sword`?") && ran.err.contains("`shield`"));
}

#[test]
fn a_mistake_names_the_function_the_argument_and_the_field() {
    let mistakes = [
        ("collided(box(0,0))", "#2 to 'collided' (table expected, got nil)"),
        ("collided({x=1,spr=1},box(0,0))", "#1 to 'collided' (field 'y': number expected, got nil)"),
        ("collided(box(0,0),{x=1,y=1})", "#2 to 'collided' (field 'spr' or 'hb' expected"),
        (
            "hbget{x=1,y=1,hb={x=0,y=0,w=8,h=8}}",
            "#1 to 'hbget' (field 'hb' has a width, but a box is its four edges: write {x,y,x+w-1,y+h-1})",
        ),
        ("hbdraw{x=1,y=1,hb={0,0,7}}", "#1 to 'hbdraw' (field 'hb.y2': number expected, got nil)"),
        ("hbdraw{x=1,y=1,hb=3}", "field 'hb': a box {x1,y1,x2,y2} or the name of one expected, got number"),
        (
            "hball(box(0,0),{box(0,0),{x=1,y=1,spr={}}})",
            "#2 to 'hball' (item 2: field 'spr': number expected, got table)",
        ),
        ("hbfirst(box(0,0),box(0,0))", "#2 to 'hbfirst' (a list of objects expected, got one object"),
        ("hbpairs({},'pixels')", "#2 to 'hbpairs' (mode \"screen\" or \"pixel\" expected, got \"pixels\")"),
        ("l={} for i=1,800 do add(l,box(0,0)) end hbpairs(l)", "more than 262144 pairs"),
        ("hbmap(box(0,0),0)", "#2 to 'hbmap' (flags are a bit mask, so 0 matches no tile"),
        ("hbmove(box(0,0),1)", "#3 to 'hbmove' (number expected, got no value)"),
        ("hbmove(box(0,0),1,1,true)", "#4 to 'hbmove' (number expected, got boolean)"),
        ("hbmove(box(0,0),1,1,{stpe=1})", "#4 to 'hbmove' ('stpe' is not a rule; did you mean `step`?)"),
        ("hbmove(box(0,0),1,1,{box(0,0)})", "#4 to 'hbmove' (a table of rules expected, got a list"),
        ("hbmove(box(0,0),1,1,{nudge=-1})", "#4 to 'hbmove' (rule 'nudge': 0 to 64 pixels expected, got -1)"),
        ("hbmove(box(0,0),1,1,{step=true})", "#4 to 'hbmove' (rule 'step': number expected, got boolean)"),
        ("hbmove(box(0,0),1,1,{list={{x=1}}})", "#4 to 'hbmove' (rule 'list': item 1: field 'y'"),
        ("hbmove(box(0,0),1,1,{psuh={}})", "did you mean `push`?"),
        ("hbmove(box(0,0),1,1,{push=box(0,0)})", "#4 to 'hbmove' (rule 'push': a list of objects expected, got one"),
        ("l={} for i=1,300 do add(l,box(8*i,0)) end hbmove(box(0,0),1,0,{push=l})", "over 200 in a row"),
        ("hbpush(box(0,0),1,1)", "#4 to 'hbpush' (table expected, got no value)"),
        ("hbpush(box(0,0),1,1,{},1)", "#5 to 'hbpush' (table expected, got number)"),
        ("l={} for i=1,300 do add(l,box(0,-8*i)) end hbpush(box(0,0),0,-1,l)", "over 200 in a row or stack"),
        ("hbof(box(0,0))", "#2 to 'hbof' (string expected, got no value)"),
        ("hbsep(box(0,0),3)", "#2 to 'hbsep' (table expected, got number)"),
        ("hbray(0,0,1,1,256)", "#5 to 'hbray' (a bit mask of 8 flags expected, got 256)"),
        ("hbset(256,0,0,1,1)", "#1 to 'hbset' (a sprite from 0 to 255 expected, got 256)"),
        ("hbset(1,4,4,2,2)", "#4 to 'hbset' (x2 is less than x1"),
        ("for i=1,65 do hbset(1,0,0,1,1,'n'..i) end", "#6 to 'hbset' (a sprite may have 64 names"),
    ];
    for (code, message) in mistakes {
        let ran = play(&format!("{SETUP}{code}"));
        assert!(ran.status == Some(1) && ran.err.contains(message), "{code}: {}", ran.err);
    }
}

#[test]
fn the_overlay_follows_the_camera_and_leaves_the_cart_alone() {
    let code = "fset(1,1) mset(13,4,1) hero,near,far=box(104,20),box(100,20),box(150,50)
        function _update() hbmove(hero,0,9) hball(hero,{far,near}) end
        function _draw() cls() camera(90,0) spr(0,hero.x,hero.y) camera() say(pget(60,50),stat(1)) end";
    let folder = Folder::with(&[("game.lua", &format!("{SETUP}{code}"))]);
    let [plain, overlaid] = ["", "--hitboxes"].map(|flag| {
        let ran = folder.bonk8(&format!("run game.lua --headless --frames 2 --screenshot s.png --hashes h {flag}"));
        (ran.out, folder.read("h"))
    });
    assert_eq!(plain, overlaid);
    let picture = image::open(folder.path("s.png")).unwrap().into_rgb8();
    let [tested, hit, blocked, inside] = [(60, 50), (10, 20), (18, 32), (62, 52)].map(|place| picture[place].0);
    assert_eq!([tested, hit, blocked, inside], [11, 8, 10, 0].map(|colour| bonk8::PALETTE[colour]));
}
