//! The collision functions beside the Lua that they replace. Compare the rates, in calls a second.

mod common;

use common::{time_frames, time_frames_with_data};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

/// The function that carts usually have, and a list of 8x8 objects that cover a sixteenth of a square.
const SETUP: &str = "
    function in_lua(a,b)
     local p,q=a.hb,b.hb
     if a.y+p.y1>b.y+q.y2 or b.y+q.y1>a.y+p.y2 or a.x+p.x1>b.x+q.x2 or b.x+q.x1>a.x+p.x2 then return false end
     return true
    end
    local function box(x,y) return {x=x,y=y,hb={x1=0,y1=0,x2=7,y2=7}} end
    local function scatter(n)
     local list,side={},sqrt(n)*32
     for i=1,n do add(list,box(rnd(side),rnd(side))) end
     return list
    end
    local a,hits=box(60,60),0
";

fn two_objects(criterion: &mut Criterion) {
    const CALLS: u64 = 30_000;
    let mut group = criterion.benchmark_group("collided");
    group.throughput(Throughput::Elements(CALLS));
    // A miss on the first question is the least that the Lua version can do, and a hit the most.
    for (case, other) in [("hit", "box(62,62)"), ("first_question_misses", "box(60,0)")] {
        for function in ["collided", "in_lua"] {
            let setup = format!("{SETUP} local b={other}");
            group.bench_function(format!("{case}/{function}"), |bencher| {
                time_frames(bencher, &setup, CALLS, &format!("{function}(a,b)"))
            });
        }
    }
}

fn many_objects(criterion: &mut Criterion) {
    const NATIVE: &str = "for a,b in hbpairs(list) do hits+=1 end";
    const DOUBLE_LOOP: &str =
        "for i=1,#list do local a=list[i] for j=i+1,#list do if in_lua(a,list[j]) then hits+=1 end end end";
    let mut group = criterion.benchmark_group("hbpairs");
    group.sample_size(20);
    for (name, objects, huge, times, work) in [
        ("double_loop", 1000, 0, 1, DOUBLE_LOOP),
        ("native", 1000, 0, 20, NATIVE),
        ("native", 10_000, 0, 2, NATIVE),
        ("with_17_huge", 10_000, 17, 2, NATIVE),
    ] {
        // The huge ones lie clear of the rest, so that there are no more pairs to go through.
        let setup = format!(
            "{SETUP} local list=scatter({objects}) for i=1,{huge} do add(list,{{x=i*1100,y=-2000,hb={{0,0,999,999}}}}) end"
        );
        group.throughput(Throughput::Elements(times));
        group.bench_function(format!("{name}/{objects}"), |bencher| time_frames(bencher, &setup, times, work));
    }
}

fn the_map(criterion: &mut Criterion) {
    const CALLS: u64 = 5000;
    let setup = format!("{SETUP} fset(1,1) for x=0,127 do mset(x,9,1) end");
    let mut group = criterion.benchmark_group("map");
    group.throughput(Throughput::Elements(CALLS));
    for (name, work) in [("hbmap", "hbmap(a,1)"), ("hbmove", "a.x=60 hbmove(a,1.5,2)"), ("hbray", "hbray(0,0,100,100)")]
    {
        group.bench_function(name, |bencher| time_frames(bencher, &setup, CALLS, work));
    }
    // Sprite 2 is a slope of 45 degrees, and the object stands half way up a hill of them.
    let hill = format!(
        "{setup} fset(2,1) for i=0,7 do mset(20+i,8-i,2) for j=9-i,8 do mset(20+i,j,1) end end
         local rules={{step=1}} a.x=180 a.y=0 hbmove(a,0,99) local y=a.y assert(y<50 and y%8!=0)"
    );
    let sheet: String = (1..=8).map(|row| format!("{:0>24}\n", "7".repeat(row))).collect();
    let data = format!("__gfx__\n{sheet}__meta:hitbox__\n2 mask\n");
    group.bench_function("hbmove_up_a_slope", |bencher| {
        time_frames_with_data(bencher, &hill, CALLS, "a.x=180 a.y=y hbmove(a,1.5,2,rules)", &data)
    });
}

criterion_group!(benches, two_objects, many_objects, the_map);
criterion_main!(benches);
