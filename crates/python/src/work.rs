//! Running a job without the GIL, while the calling thread watches for Ctrl-C and reports progress.

use crate::panics::guarded;
use coint::{Error, Result, Run};
use pyo3::prelude::*;
use rayon::ThreadPool;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(100);

pyo3::import_exception!(coint._errors, InputError);
pyo3::import_exception!(coint._errors, UsageError);

pub fn raised(error: Error) -> PyErr {
    let arguments = (error.to_string(), error.help());
    if matches!(error, Error::Usage { .. }) { UsageError::new_err(arguments) } else { InputError::new_err(arguments) }
}

/// The seed, the number of threads (0 for all cores), and what to call with each task and its share done.
#[derive(FromPyObject)]
pub struct Work(u64, usize, Option<Py<PyAny>>);

/// The pool belongs to one process: after a fork its threads are gone, and waiting for them would hang.
fn pool(threads: usize) -> Result<Arc<ThreadPool>> {
    type ProcessAndThreads = (u32, usize);
    static LAST: Mutex<Option<(ProcessAndThreads, Arc<ThreadPool>)>> = Mutex::new(None);
    let (mut last, key) = (LAST.lock().expect("nothing panics under this lock"), (std::process::id(), threads));
    if let Some((_, pool)) = last.as_ref().filter(|(own, _)| *own == key) {
        return Ok(pool.clone());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(1024)).build();
    let pool =
        Arc::new(pool.map_err(|cause| Error::usage(format!("cannot start {threads} threads: {cause}"), "use fewer"))?);
    if let Some(((process, _), inherited)) = last.replace((key, pool.clone()))
        && process != key.0
    {
        std::mem::forget(inherited);
    }
    Ok(pool)
}

impl Work {
    /// Runs a job that should be too short to be worth another thread. If it is not, Ctrl-C still stops it.
    pub fn run_here<T: Send>(self, py: Python<'_>, job: impl FnOnce(Run) -> Result<T> + Send) -> PyResult<T> {
        let watch = Arc::new(Mutex::new((Instant::now(), Ok(()))));
        let watched = watch.clone();
        let run = Run::seeded(self.0).observed(move |_| {
            let (checked, signal) = &mut *watched.lock().expect("nothing panics under this lock");
            if signal.is_ok() && checked.elapsed() > POLL {
                (*signal, *checked) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            if signal.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let outcome = guarded(|| py.detach(|| coint_linalg::batch::on_this_thread(|| job(run))).map_err(raised));
        std::mem::replace(&mut watch.lock().expect("nothing panics under this lock").1, Ok(())).and(outcome)
    }

    pub fn run<T: Send>(self, py: Python<'_>, job: impl FnOnce(Run) -> Result<T> + Send) -> PyResult<T> {
        guarded(|| self.run_on_pool(py, job))
    }

    fn run_on_pool<T: Send>(self, py: Python<'_>, job: impl FnOnce(Run) -> Result<T> + Send) -> PyResult<T> {
        let Self(seed, threads, report) = self;
        let (pool, shared) = (pool(threads).map_err(raised)?, Arc::new((AtomicBool::new(false), Mutex::new(None))));
        let watched = shared.clone();
        let run = Run::seeded(seed).observed(move |progress| {
            *watched.1.lock().expect("nothing panics under this lock") =
                Some((progress.task.to_string(), progress.share));
            if watched.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let watch = |py: Python<'_>| {
            let latest = shared.1.lock().expect("nothing panics under this lock").take();
            py.check_signals()?;
            report.iter().zip(latest).try_for_each(|(report, progress)| report.call1(py, progress).map(drop))
        };
        py.detach(|| {
            pool.in_place_scope(|scope| {
                let (sender, receiver) = channel();
                scope.spawn(move |_| drop(sender.send(job(run))));
                loop {
                    match receiver.recv_timeout(POLL) {
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(watch).inspect_err(|_| shared.0.store(true, Ordering::Relaxed))?
                        }
                        // If the job panicked, the scope passes that on.
                        outcome => return outcome.unwrap_or(Err(Error::Interrupted)).map_err(raised),
                    }
                }
            })
        })
    }
}
