//! Holds the debugger's shortcuts to slow, plain models, on seeded carts.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::console::{Input, Options};
use crate::lua::{Flow, Instruction, Observer};

const STEPS: u64 = 8;

/// Ways to change a value or to draw. `$` stands for a small number.
const STATEMENTS: &[&str] = &[
    "hero.life=$%3",
    "hero.life+=$%2",
    "hero={life=$%3,x=0,y=0,hb={0,0,7,7}}",
    "hero.life,score=score,$",
    "do local n=$ local _ENV=hero life=n end",
    "rawset(hero,'life',$%3)",
    "hbmove(hero,$%2,0)",
    "score+=$%2",
    "name='a'..$%2",
    "add(list,$%2)",
    "deli(list,1)",
    "for item in deli,list do name='c' end",
    "hero[({'life','x'})[$%2+1]]=$%3",
    "list[1]=$%2",
    "view.life=$%3",
    "coresume(thread)",
    "foreach({1,2},function(n) score=n end)",
    "poke(0x5f01,$)",
    "pal(1,$)",
    "pal()",
    "cls($%2)",
    "pset($%3+3,4,$%2)",
    "rectfill($%8,0,9,$,$%2)",
    "circ(4,$,$%4,1)",
    "fillp($%2*0x5a5a.8)",
    "camera($%2,0)",
    "clip($%6,0,99,99)",
    "spr(0,$%5,0)",
    "sset($%5,4,$%2)",
    "print('#',$%5,2,1)",
    "poke(0x6102,$%2)",
    "memset(0x6100,0,$)",
    "memcpy(0x6100+$%4,0x6101,2)",
    "poke(0x5f5e,$%2*0x31)",
    "if (pget(4,4)==1) score=0",
];

fn for_each_cart(check: impl Fn(&mut Session, &str)) {
    let config =
        ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..<_>::default() };
    let statement =
        (prop::sample::select(STATEMENTS), 0..16).prop_map(|(code, n)| code.replace('$', &format!("(t()*60\\1+{n})")));
    let outcome = TestRunner::new(config).run(&prop::collection::vec(statement, 20), |statements| {
        let code = format!(
            "local score=0 hero={{life=1,x=0,y=0,hb={{0,0,7,7}}}} list={{}}
            view=setmetatable({{}},{{__newindex=function(_,key,value) hero[key]=value end}})
            thread=cocreate(function() while true do hero.life=2 pset(4,4,0) yield() end end)
            function _update60()\n{}\nend",
            statements.join("\n")
        );
        let mut session = Session::load("cart.lua", code.as_bytes(), Options::default()).unwrap();
        session.seek(STEPS).unwrap();
        assert_eq!(*session.console().state(), crate::State::Running, "{code}");
        check(&mut session, &code);
        Ok(())
    });
    outcome.unwrap();
}

/// Calls a function before each instruction of a step, and after the last.
struct Each<F>(F, u64);

impl<F: FnMut(u64, Option<&Instruction>, &mut View) + Send + 'static> Observer for Each<F> {
    fn before_instruction(&mut self, instruction: &Instruction, view: &mut View) -> Flow {
        self.0(self.1, Some(instruction), view);
        self.1 += 1;
        Flow::Run
    }

    fn after_step(&mut self, view: &mut View) {
        self.0(self.1, None, view);
    }
}

/// What `read` gives at each instruction of a step.
fn readings<T: Send + 'static>(
    session: &Session,
    step: u64,
    mut read: impl FnMut(u64, Option<&Instruction>, &mut View) -> T + Send + 'static,
) -> Vec<T> {
    let (mut copy, (sender, receiver)) = (session.fork().unwrap(), std::sync::mpsc::channel());
    copy.return_to(step - 1).unwrap();
    let each = move |number, instruction: Option<&Instruction>, view: &mut View| {
        sender.send(read(number, instruction, view)).unwrap()
    };
    copy.observe(Each(each, 0), &Input::default());
    receiver.try_iter().collect()
}

fn moments(answer: Answer) -> Vec<Moment> {
    match answer {
        Answer::Found(clues) => clues.iter().map(|clue| clue.moment).collect(),
        Answer::Nothing(_) => Vec::new(),
    }
}

fn field<'v>(table: Value<'v>, name: &str) -> Value<'v> {
    let mut entries = table.as_table().into_iter().flat_map(|table| table.entries());
    entries.find(|(key, _)| key.as_text() == Some(name.as_bytes())).map_or(Value::NIL, |(_, value)| value)
}

#[test]
fn changed_agrees_with_a_look_after_every_instruction() {
    type Reader = for<'v> fn(&View<'v>) -> Value<'v>;
    let readers: [(&str, Reader); 6] = [
        ("hero.life", |view| field(field(view.globals(), "hero"), "life")),
        ("hero.x", |view| field(field(view.globals(), "hero"), "x")),
        ("name", |view| field(view.globals(), "name")),
        ("list[1]", |view| field(view.globals(), "list").as_table().map_or(Value::NIL, |list| list.item(1))),
        ("score", |view| {
            let mut locals = view.top_level().into_iter().flat_map(|frame| frame.locals());
            locals.find(|(name, _)| name == b"score").map_or(Value::NIL, |(_, value)| value)
        }),
        ("@0x5f01", |view| view.system().machine.ram[0x5f01].into()),
    ];
    for_each_cart(|session, code| {
        for (path, reader) in readers {
            let mut expected = Vec::new();
            for step in 1..=STEPS {
                let values = readings(session, step, move |_, _, view| reader(view).brief());
                let changes = (0..).zip(values.windows(2)).filter(|(_, pair)| pair[0] != pair[1]);
                expected.extend(changes.map(|(instruction, _)| Moment { step, instruction }));
            }
            expected.reverse();
            expected.truncate(6);
            let (mut inquiry, question) = (Inquiry::default(), Question::Changed(path.to_owned()));
            let found: Vec<_> = (0..6).flat_map(|_| moments(inquiry.ask(&question, session).unwrap())).collect();
            assert_eq!(found, expected, "{path} in {code}");
        }
    });
}

#[test]
fn drew_agrees_with_trying_each_call_on_two_other_colours() {
    const ADDRESS: usize = 0x6000 + 4 * 64 + 2;
    for_each_cart(|session, code| {
        let names = readings(session, STEPS, |_, instruction, _| instruction.and_then(Instruction::built_in_name));
        let touches = |&(call, name): &(u64, &str)| {
            [0, 15].into_iter().any(|bait| {
                let colours = readings(session, STEPS, move |number, _, view| {
                    let byte = &mut view.system_mut().machine.ram[ADDRESS];
                    if number == call {
                        *byte = *byte & 0xf0 | bait;
                    }
                    *byte & 15
                });
                colours[call as usize + 1] != bait
            }) || (name == "memcpy" && copies_onto_itself(session, call))
        };
        let calls =
            (0..).zip(names).filter_map(|(number, name)| Some((number, name?))).filter(|(_, name)| *name != "t");
        let mut expected: Vec<_> =
            calls.filter(touches).map(|(instruction, _)| Moment { step: STEPS, instruction }).collect();
        expected.reverse();
        let answer = Inquiry::default().ask(&Question::Drew("4,4".to_owned()), session).unwrap();
        assert_eq!(moments(answer), expected, "{code}");
    });

    /// No colour shows that a pixel has been copied to where it was.
    fn copies_onto_itself(session: &Session, call: u64) -> bool {
        let targets = readings(session, STEPS, |_, instruction, view| {
            Some(view.arguments(instruction?).first()?.as_number()?.int())
        });
        targets[call as usize] == Some(0x6101)
    }
}

#[test]
fn a_picture_from_before_the_timeline_is_not_said_to_be_untouched() {
    let mut session = Session::load("cart.lua", b"function _draw() pset(4,4,8) end", Options::default()).unwrap();
    session.set_checkpoints(true);
    let play = |session: &mut Session| (0..STEPS).for_each(|_| _ = session.step(&Input::default()));
    let drew = |session: &Session, pixel: &str| {
        Inquiry::default().ask(&Question::Drew(pixel.to_owned()), session).unwrap().to_string()
    };
    play(&mut session);
    session.forget_past();
    assert!(drew(&session, "4,4").contains("older than the timeline"));
    play(&mut session);
    assert!(drew(&session, "4,4").contains("pset(4,4,8)"));
    assert!(drew(&session, "5,5").contains("nothing has touched 5,5"));
}

#[test]
fn an_expression_that_is_read_directly_has_the_value_that_lua_gives() {
    let code =
        b"a,b,s,list=7.5,-2,'abc',{4,5,x={y=1}} local c=0 child=setmetatable({},{__index=list}) function _draw() end";
    let mut session = Session::load("cart.lua", code, Options::default()).unwrap();
    session.seek(2).unwrap();
    let operands = [
        "a",
        "b",
        "c",
        "s",
        "'abc'",
        "nil",
        "#list",
        "#s",
        "child.x.y",
        "list[-b]",
        "not c",
        "@0x5f01",
        "%0x5f00",
        "-32768",
    ];
    let operators = ["+", "-", "*", "/", "\\", "%", "&", "<", "<=", ">", ">=", "==", "!=", "and", "or"];
    let mut compared = 0;
    for (left, right, operator) in
        operands.iter().flat_map(|a| operands.iter().flat_map(move |b| operators.map(|it| (a, b, it))))
    {
        let code = format!("({left}) {operator} ({right})");
        let (expression, console) = (Expression::parse(&code).unwrap(), session.console_mut());
        let direct = expression.evaluate(&console.view(), None).and_then(|datum| datum.value().map(shown));
        if direct != Err(expression::Trouble::NeedsLua) {
            assert_eq!(direct.ok(), console.evaluate(code.as_bytes()).ok().map(|lines| lines.concat()), "{code}");
            compared += 1;
        }
    }
    assert!(compared > 2000);
}
