//! This project's runtime, and the array-shifting model.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use objc_conform_benches::{
    Counter, INHERITED, Process, Shape, ShiftingClass, Workload, shift_and_use,
};
use objc_model::Receiver;

use crate::Contender;

#[derive(Clone, Copy, PartialEq)]
pub enum Own {
    Model,
    Shifting,
}

impl Contender for Own {
    fn name(&self) -> &str {
        match self {
            Own::Model => "objc-model",
            Own::Shifting => "Array shifting",
        }
    }

    fn attach(&self, Shape { categories, classes, warm, .. }: Shape) -> Result<Option<Command>> {
        match self {
            Own::Model => child("attach", &[categories, classes, warm.into()]).map(Some),
            Own::Shifting => (classes == 1 && categories <= 10_000)
                .then(|| child("shift", &[categories]))
                .transpose(),
        }
    }

    fn send(&self, count: usize) -> Result<Option<Command>> {
        (*self == Own::Model).then(|| child("send", &[count])).transpose()
    }
}

fn child(work: &str, numbers: &[usize]) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--measure", work]).args(numbers.iter().map(usize::to_string));
    Ok(command)
}

/// What a [`child`] does.
pub fn measure(words: &[String]) -> Result<()> {
    let numbers = words[1..].iter().map(|word| word.parse()).collect::<Result<Vec<usize>, _>>()?;
    let elapsed = match (words[0].as_str(), &numbers[..]) {
        ("attach", &[categories, classes, warm]) => {
            let workload = Workload::new(Shape {
                classes,
                warm: warm == 1,
                ..Shape::on_one_class(categories)
            });
            let (mut process, images) = (workload.launch(), [workload.plugin()]);
            time(|| workload.attach_and_use(&mut process, &images))
        }
        ("shift", &[categories]) => {
            let workload = Workload::new(Shape::on_one_class(categories));
            let (mut class, plugin) = (ShiftingClass::default(), workload.plugin());
            time(|| shift_and_use(&mut class, &plugin))
        }
        ("send", &[count]) => {
            let Process { mut runtime, classes } = Workload::new(Shape::on_one_class(1)).launch();
            let (mut host, sel) = (Counter::default(), runtime.selector(INHERITED));
            let elapsed = time(|| {
                for _ in 0..count {
                    let Ok(()) = runtime.send(
                        &mut host,
                        Receiver::Instance(black_box(classes[0])),
                        black_box(sel),
                    );
                }
            });
            ensure!(host.calls == count as u64, "some messages were lost");
            elapsed
        }
        _ => bail!("there is no such measurement"),
    };
    println!("{}", elapsed.as_nanos());
    Ok(())
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
