//! What holds of any program.

rules! {
    valid_scenario_runs_to_completion: "runs-to-completion",
    bodies_perform_their_own_steps_in_order: "trace-follows-program",
}
