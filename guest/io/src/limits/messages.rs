use super::MIB;

limits! {
    /// Limits on what goes to a model and back.
    Messages {
        /// Document bytes in one request. An isolate holds about four copies of them.
        request_budget_bytes "requestBudgetBytes" = 16 * MIB,
    }
}
