//! Every API error is a [`Problem`] with the status that fits its code.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use model::{Code, Problem};

pub struct Refusal(Problem);

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Refusal {
        Refusal(problem)
    }
}

impl From<arena::Error> for Refusal {
    fn from(error: arena::Error) -> Refusal {
        Refusal(error.into_problem())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.0.error.http_status())
            .unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, axum::Json(self.0)).into_response()
    }
}

pub fn cross_site() -> Response {
    Refusal(Code::Forbidden.because("A page of another site may not write to the arena."))
        .into_response()
}
