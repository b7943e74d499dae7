//! Makes a small game from a seed. It calls a few of the collision functions on random objects, and prints what they give.
//!
//! Each game uses only some of what the functions offer, so that its export goes without the rest. And it reaches those
//! things in roundabout ways, so that the export has every chance to leave out too much.

use std::fmt::Write;

const FUNCTIONS: [&str; 13] = [
    "collided", "hbfirst", "hball", "hbpairs", "hbmap", "hbmove", "hbpush", "hbsep", "hbof", "hbray", "hbget", "hbset",
    "hbdraw",
];

/// Expressions that give the true value `$v`.
const VALUE_DETOURS: &[&str] = &[
    "(function(v) return v end)($v)",
    "(function(...) local _,v=... return v end)(0,$v)",
    "(select(2,(function(v) return 0,v end)($v)))",
    "({$v})[1]",
    "({k=$v}).k",
    "({k=$v})['k'..'']",
    "({[false]=$v})[false]",
    "(nil or $v)",
    "(unpack{$v})",
    "pack($v)[1]",
    "(select(-1,0,$v))",
    "(assert($v))",
    "deli{$v}",
    "add({},$v)",
    "rnd{$v}",
    "rawget({k=$v},'k')",
    "(select(2,next{k=$v}))",
    "(select(2,coresume(cocreate(function(v) yield(v) end),$v)))",
    "(select(2,coresume(cocreate(function(v) return v end),$v)))",
    "(function(v) local r local c=cocreate(function() r=yield() end) coresume(c) coresume(c,v) return r end)($v)",
    "(function(l) local r foreach(l,function(v) r=v end) return r end){$v}",
    "(function(l) for v in all(l) do return v end end){$v}",
    "(function(l) for _,v in ipairs(l) do return v end end){$v}",
    "(function(w) for v in function(s) return s end,w do return v end end)($v)",
    "(function(w) for v in pairs(setmetatable({},{__pairs=function() return assert,w end})) do return v end end)($v)",
    "(function(_ENV) return k end){k=$v}",
    "(function(v) passed=v return _ENV.passed end)($v)",
    "(function(v) _ENV['pas'..'sed']=v return passed end)($v)",
    "({k=$v,get=function(self) return self.k end}):get()",
    "setmetatable({},{__call=function(_,v) return v end})($v)",
    "(setmetatable({},{__add=function(_,v) return v[1] end})+{$v})",
    "(#setmetatable({k=$v},{__len=function(self) return self.k end}))",
    "(function(v) return setmetatable({},{__index=function() return v end}).any end)($v)",
    "(function(v) local r setmetatable({},{__newindex=function(_,_,w) r=w end}).any=v return r end)($v)",
    "getmetatable(setmetatable({},{__metatable=$v}))",
];

/// Statements after which the table `$t` has `$v` as its field `$name`. `$key` is that name as a string.
const FIELD_DETOURS: &[&str] = &[
    "$t[$key]=$v",
    "rawset($t,$key,$v)",
    "for k,v in pairs{[$key]=$v} do $t[k]=v end",
    "do local v=$v local _ENV=$t $name=v end",
    "$t=setmetatable({$name=$v},{__index=$t})",
    "do local old,key,v=$t,$key,$v $t=setmetatable({},{__index=function(_,k) return k==key and v or old[k] end}) end",
];

/// Expressions that give the global function `$f`.
const NAME_DETOURS: &[&str] = &[
    "_ENV.$f",
    "_ENV['$f']",
    "rawget(_ENV,'$f')",
    "(function() local globals=_ENV return globals.$f end)()",
    "(function(_ENV) return $f end)(_ENV)",
];

/// Calls of the function `$f` with the arguments `$a`.
const CALL_DETOURS: &[&str] = &[
    "(function(...) return $f(...) end)($a)",
    "(function(a,b,c,d,e,f) return $f(a,b,c,d,e,f) end)($a)",
    "$f((function() return $a end)())",
    "$f(unpack(pack($a),1,6))",
    "$f(select(2,0,$a))",
    "select(2,coresume(cocreate(function(...) return $f(...) end),$a))",
    "(function(o,...) return setmetatable({m=function(_,...) return $f(o,...) end},{}):m(...) end)($a)",
    "setmetatable({},{__call=function(_,...) return $f(...) end})($a)",
];

const PRELUDE: &str = "\
function int(low,high) return low+flr(rnd(high-low+1)) end
function number(limit) return rnd()<.5 and int(-limit,limit) or rnd(2*limit)-limit end
function note(...)
 local line=select('#',...)..':'
 for i=1,select('#',...) do
  local v=select(i,...)
  line..=' '..tostr(type(v)=='table' and (v.id or #v) or v,1)
 end
 printh(line)
end
";

pub fn game(seed: u64) -> String {
    let mut maker = Maker { state: seed, detours: 0 };
    maker.detours = maker.pick(&[0, 4, 4, 10, 30]);
    let code = maker.code();
    format!(
        "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\nsrand({})\n{code}{}",
        seed % 30000,
        maker.data()
    )
}

struct Maker {
    state: u64,
    /// The chance that anything is done in a roundabout way, in percent.
    detours: usize,
}

impl Maker {
    fn below(&mut self, limit: usize) -> usize {
        // SplitMix64, written out so that a seed means the same game for ever.
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn detour(&mut self, detours: &[&'static str], direct: &'static str) -> &'static str {
        if self.chance(self.detours) { self.pick(detours) } else { direct }
    }

    fn value(&mut self, value: &str) -> String {
        self.detour(VALUE_DETOURS, "$v").replace("$v", value)
    }

    fn string(&mut self, text: &str) -> String {
        let (start, end) = text.split_at(1);
        let codes: Vec<_> = text.bytes().map(|byte| byte.to_string()).collect();
        let detours = [
            format!("('{start}'..'{end}')"),
            format!("chr({})", codes.join(",")),
            format!("sub('<{text}>',2,-2)"),
            format!("split'q,{text}'[2]"),
            format!("split('q,{start}'..'{end}')[2]"),
            format!("(next{{{text}=1}})"),
            format!("tostr(setmetatable({{}},{{__tostring=function() return '{start}'..'{end}' end}}))"),
            format!("(function(s) s..='{end}' return s end)(('{start}?')[1])"),
        ];
        let string = if self.chance(3 * self.detours) {
            detours[self.below(detours.len())].clone()
        } else {
            format!("'{text}'")
        };
        self.value(&string)
    }

    /// A number may be given as a string.
    fn number(&mut self, number: &str) -> String {
        if self.chance(self.detours / 4) { format!("(''..{number})") } else { self.value(number) }
    }

    fn set(&mut self, table: &str, name: &str, value: &str) -> String {
        let template = if self.chance(self.detours) {
            self.pick(FIELD_DETOURS)
        } else {
            self.detour(FIELD_DETOURS, "$t.$name=$v")
        };
        // `spr` is also a local of every cart, which no `_ENV` hides.
        let template = template.replace("$name=v ", if name == "spr" { "_ENV.spr=v " } else { "$name=v " });
        let (key, value) = (self.string(name), self.value(value));
        template.replace("$t", table).replace("$name", name).replace("$key", &key).replace("$v", &value) + "\n"
    }

    fn call(&mut self, function: &str, arguments: &[String]) -> String {
        let named = self.detour(NAME_DETOURS, "$f").replace("$f", function);
        let callee = self.value(&named);
        let template =
            if self.chance(self.detours) { self.pick(CALL_DETOURS) } else { self.detour(CALL_DETOURS, "$f($a)") };
        template.replace("$f", &callee).replace("$a", &arguments.join(","))
    }

    fn code(&mut self) -> String {
        let mut code = format!("{PRELUDE}{}", self.object_maker());
        code += match self.below(16) {
            0 => "fset(0,1)\n",
            1 => "fset(2,1) fset(9,3)\n",
            2 => "poke(0x5f57,6) poke(0x5f36,0x10) poke(0x5f5a,4)\n",
            5 => "poke(0x5f2d,1) memset(0x4300,1,9)\n",
            6 => "poke2(0x2fff,0x100) memcpy(0x3001,0x3008,2)\n",
            3 => "print('\\^@30010002\\1\\3')\n",
            4 => "rawequal,min,split,sgn=1,2,split,3\n",
            7 => "poke(0x5f56,0x30) mset(0,0,1) mset(2,0,1) poke(0x5f56,0x20)\n",
            8 => "reload() reload(0x2000,0x2000,99) memset(0x6000,1,int(1,9)) print('\\^w'..stat(7),0,99)\n",
            9 => "reload(0x3000,0x3004,4) fset(int(0,3),1)\n",
            10 => "print(sub('\\^w',1,1)..'@30000003\\1\\1\\3')\n",
            _ => "",
        };
        code += "for round=1,8 do\nlocal l={}\nfor i=1,int(2,5) do l[i]=thing(i) end\nlocal a=rnd()<.5 and l[1] or thing(9)\n";
        for _ in 0..=self.below(3) {
            let function = if self.chance(30) { "hbmove" } else { self.pick(&FUNCTIONS) };
            code += &format!("do\n{}\nend\n", self.use_of(function));
        }
        code + "end\nprinth'done'\n"
    }

    /// The function `thing`, which makes an object near the others.
    fn object_maker(&mut self) -> String {
        let (x, y) = (self.number("(at_x+number(9))"), self.number("(at_y+number(9))"));
        let mut code = format!(
            "alike={{__eq=function() return true end}}\nfunction thing(id)\nif (id==1) at_x,at_y=int(0,60),int(0,60)\n\
             local o,left,top={{id=id,x={x},y={y}}},number(3),number(3)\n"
        );
        code += self.pick(&["", "", "", "setmetatable(o,alike)\n", "o.__index={} setmetatable(o,o)\n"]);
        let has_sprites = self.chance(70);
        if has_sprites {
            let sprite = self.number("rnd{1,2,3.5,4,5,6,1,2,3,0,-1}");
            code += &self.set("o", "spr", &sprite);
        }
        if !has_sprites || self.chance(30) {
            code += "local box={}\n";
            for (index, (name, edge)) in
                (1..).zip([("x1", "left"), ("y1", "top"), ("x2", "(left+4+number(5))"), ("y2", "(top+4+number(5))")])
            {
                code += &if self.chance(10) { self.set("box", name, edge) } else { format!("box[{index}]={edge}\n") };
            }
            let set = self.set("o", "hb", "box");
            code += &if has_sprites { format!("if rnd()<.5 then {set}end\n") } else { set };
        }
        let name = self.string("sword");
        for (field, value) in [("hb", &*name), ("flip_x", "true"), ("flip_y", "0"), ("oneway", "true")] {
            if self.chance(25) && (has_sprites || field != "hb") {
                code += &format!("if rnd()<.4 then {}end\n", self.set("o", field, value));
            }
        }
        code + "return o\nend\n"
    }

    fn list(&mut self) -> String {
        let list = self.pick(&[
            "l",
            "l",
            "l",
            "{l[2],false,l[1],l[2],a}",
            "setmetatable({},{__index=l,__len=function() return #l end})",
        ]);
        self.value(list)
    }

    fn with_mode(&mut self, mut arguments: Vec<String>) -> Vec<String> {
        if let Some(mode) = self.pick(&[None, Some("screen"), Some("pixel")]) {
            arguments.push(self.string(mode));
        }
        arguments
    }

    /// Statements that set the local `rules`.
    fn rules(&mut self) -> String {
        let mut code = "local rules={}\n".to_owned();
        let (list, loose) = (self.list(), self.list());
        let all =
            [("solid", "int(0,3)"), ("oneway", "2"), ("list", &list), ("step", "int(0,3)"), ("nudge", "int(0,4)")];
        for (name, value) in all.into_iter().chain([("nudge_up", "int(1,4)"), ("push", &loose)]) {
            if self.chance(30) {
                code += &self.set("rules", name, value);
            }
        }
        code
    }

    fn use_of(&mut self, function: &str) -> String {
        let (a, b, list) = (self.value("a"), self.value("l[2]"), self.list());
        let reach = self.pick(&["number(1)", "number(4)", "number(4)", "number(20)"]);
        let (dx, dy) = (self.number(reach), self.number(reach));
        let arguments = match function {
            "collided" => self.with_mode(vec![a, b]),
            "hbfirst" | "hball" => self.with_mode(vec![a, list]),
            "hbpairs" if self.chance(50) => self.with_mode(vec![list]),
            "hbpairs" => self.with_mode(vec!["{a,thing(7),l[2]}".to_owned(), list]),
            "hbmap" => vec![a, self.number("int(1,3)")],
            "hbmove" => return self.moves(vec![a, dx, dy], list),
            "hbpush" => return self.pushes(vec![a, dx, dy, list]),
            "hbsep" => vec![a, b],
            "hbof" => vec![a, self.string("sword")],
            "hbray" => {
                let mut arguments = Vec::from(["at_x", "at_y", "at_x", "at_y"].map(|at| format!("{at}+number(20)")));
                arguments.extend([self.number("int(0,3)"), list].into_iter().take(self.below(3)));
                arguments
            }
            "hbget" if self.chance(50) => vec![a],
            "hbget" => [self.number("int(-1,6)"), self.string("sword")].into_iter().take(1 + self.below(2)).collect(),
            "hbset" => {
                let mut arguments =
                    Vec::from(["int(1,9)", "number(2)", "number(2)", "5+number(3)", "6+number(4)"].map(String::from));
                arguments.extend(Some(self.string("sword")).filter(|_| self.chance(30)));
                arguments
            }
            _ => [a, self.number("int(1,15)")].into_iter().take(1 + self.below(2)).collect(),
        };
        let call = self.call(function, &arguments);
        match function {
            "hball" => format!("note(unpack(({call})))"),
            "hbpairs" => format!(
                "for p,q in ({call}) do note(p,q)\nif (rnd()<.2) deli(l,int(1,#l))\nif (rnd()<.2) add(l,p)\n\
                 if (rnd()<.2) q.x+=6\nend\nl[1],l[2]=l[1] or a,l[2] or a"
            ),
            "hbof" => {
                let (user, place) = (self.pick(&["hball", "hbpairs", "hbmove", "hbpush"]), self.pick(&["a", "l[2]"]));
                format!("a.spr=a.spr or 1\n{place}={call}\n{}", self.use_of(user))
            }
            "hbdraw" => format!(
                "cls() note({call})\nlocal sum=0 for p=0x6000,0x73fc,4 do sum=(sum<<>1)+$p end note(sum,@0x5f25)"
            ),
            _ => format!("note({call})"),
        }
    }

    fn moves(&mut self, mut arguments: Vec<String>, list: String) -> String {
        let mut rules = String::new();
        if self.chance(50) {
            rules = self.rules();
            arguments.push(self.value("rules"));
        } else {
            arguments.extend([self.number("int(0,3)"), self.number("2"), list].into_iter().take(self.below(4)));
        }
        let call = self.call("hbmove", &arguments);
        let results = self.pick(&[
            "note($c)",
            "note(($c))",
            "local nx,ny,other=$c note(nx,ny,other)",
            "local _,nx,ny,other,cells=0,$c note(nx,ny,other) for c in all(cells) do note(c.x,c.y,c.nx,c.ny) end",
            "for c in all(({$c})[4]) do note(c.x,c.y,c.nx,c.ny) end",
        ]);
        format!(
            "{rules}for i=1,6 do\n{}\nnote(a.x,a.y)\nend\nfor i=1,#l do note(l[i].x,l[i].y) end",
            results.replace("$c", &call)
        )
    }

    fn pushes(&mut self, mut arguments: Vec<String>) -> String {
        let mut rules = String::new();
        if self.chance(70) {
            rules = self.rules();
            arguments.push(self.value("rules"));
        }
        let call = self.call("hbpush", &arguments);
        format!("{rules}for i=1,3 do note(unpack(({call}))) end\nnote(a.x,a.y) for i=1,#l do note(l[i].x,l[i].y) end")
    }

    /// Sparse sprites, a rough map of the first ten, and some of their boxes.
    fn data(&mut self) -> String {
        let mut data = "__gfx__\n".to_owned();
        for _ in 0..16 {
            data.extend((0..128).map(|x| if (8..80).contains(&x) && self.chance(35) { '7' } else { '0' }));
            data.push('\n');
        }
        data += "__gff__\n00";
        let flagged = self.pick(&[1, 4, 7]);
        data.extend(
            (1..128).map(
                |sprite| if (flagged..10).contains(&sprite) { self.pick(&["01", "01", "02", "03"]) } else { "00" },
            ),
        );
        data += "\n__map__\n";
        for _ in 0..10 {
            for x in 0..128 {
                let tile = if x < 10 && self.chance(30) { 1 + self.below(9) } else { 0 };
                write!(data, "{tile:02x}").unwrap();
            }
            data.push('\n');
        }
        data += "__meta:hitbox__\n";
        let boxes =
            ["1 1 0 6 7", "2 0 4 7 9", "3 -2 3 12 14 size=2x2", "4 9 9 12 12", "6 size=2x1", "1-3 6 2 14 5 name=sword"];
        for line in boxes.into_iter().chain(["8 mask", "9 mask=7", "7 mask=0"]) {
            if self.chance(35) {
                data.extend([line, "\n"]);
            }
        }
        data
    }
}
