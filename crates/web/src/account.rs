//! Accounts, and a player's own data.

use axum::{Extension, Json, extract::State, http::header, response::IntoResponse};
use dohyo_arena::daily::{Credentials, Me, PlayerExport, Refusal, Visitor};
use serde::de::IgnoredAny;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    App, Shared,
    exchange::{Body, Problem, Reply, SetCookie, Visiting},
    limits::{Client, Limit},
};

pub fn routes() -> OpenApiRouter<Shared> {
    OpenApiRouter::new()
        .routes(routes!(me))
        .routes(routes!(sign_up))
        .routes(routes!(setup))
        .routes(routes!(sign_in))
        .routes(routes!(sign_out))
        .routes(routes!(delete))
        .routes(routes!(export))
}

type Changed = Result<([SetCookie; 1], Json<Me>), Problem>;

async fn now_as(app: &App, visitor: Option<Visitor>) -> Changed {
    Ok(([app.session_cookie(visitor.as_ref())], Json(app.site().me(visitor.as_ref()).await?)))
}

/// The visitor's account, record and disputes.
#[utoipa::path(get, path = "/api/me", tag = "account", responses((status = OK, body = Me)))]
async fn me(State(app): State<Shared>, Visiting(visitor): Visiting) -> Reply<Me> {
    Ok(Json(app.site().me(visitor.as_ref()).await?))
}

/// Makes an account, which keeps the guest's games.
#[utoipa::path(post, path = "/api/account/sign-up", tag = "account", request_body = Credentials,
    responses((status = OK, body = Me), (status = "4XX", body = Refusal)))]
async fn sign_up(
    State(app): State<Shared>,
    Extension(client): Extension<Client>,
    Visiting(visitor): Visiting,
    Body(given): Body<Credentials>,
) -> Changed {
    app.limits.check(Limit::SignIns, &client.0)?;
    now_as(&app, Some(app.site().sign_up(visitor.as_ref(), given, false).await?)).await
}

/// Makes the admin's account, with the token of the one-time link.
#[utoipa::path(post, path = "/api/account/setup", tag = "account", request_body = Credentials,
    responses((status = OK, body = Me), (status = "4XX", body = Refusal)))]
async fn setup(
    State(app): State<Shared>,
    Extension(client): Extension<Client>,
    Visiting(visitor): Visiting,
    Body(given): Body<Credentials>,
) -> Changed {
    app.limits.check(Limit::SignIns, &client.0)?;
    now_as(&app, Some(app.site().sign_up(visitor.as_ref(), given, true).await?)).await
}

/// Signs in. Where the guest and the account have both played a day, the earlier game stands.
#[utoipa::path(post, path = "/api/account/sign-in", tag = "account", request_body = Credentials,
    responses((status = OK, body = Me), (status = "4XX", body = Refusal)))]
async fn sign_in(
    State(app): State<Shared>,
    Extension(client): Extension<Client>,
    Visiting(visitor): Visiting,
    Body(given): Body<Credentials>,
) -> Changed {
    // By name too, against guessing from many addresses.
    for key in [client.0].into_iter().chain(given.login()) {
        app.limits.check(Limit::SignIns, &key)?;
    }
    now_as(&app, Some(app.site().sign_in(visitor.as_ref(), given).await?)).await
}

/// Ends this session.
#[utoipa::path(post, path = "/api/account/sign-out", tag = "account", request_body = Object, responses((status = OK, body = Me)))]
async fn sign_out(State(app): State<Shared>, Visiting(visitor): Visiting, _: Body<IgnoredAny>) -> Changed {
    if let Some(visitor) = &visitor {
        app.site().sign_out(visitor).await?;
    }
    now_as(&app, None).await
}

/// Deletes the account or guest, with its games and disputes.
#[utoipa::path(post, path = "/api/account/delete", tag = "account", request_body = Object, responses((status = OK, body = Me)))]
async fn delete(State(app): State<Shared>, Visiting(visitor): Visiting, _: Body<IgnoredAny>) -> Changed {
    if let Some(visitor) = &visitor {
        app.site().delete_player(visitor).await?;
    }
    now_as(&app, None).await
}

/// Everything that is stored about the visitor.
#[utoipa::path(get, path = "/api/account/export", tag = "account", responses((status = OK, body = PlayerExport)))]
async fn export(State(app): State<Shared>, Visiting(visitor): Visiting) -> Result<impl IntoResponse, Problem> {
    Ok((
        [(header::CONTENT_DISPOSITION, "attachment; filename=\"dohyo.json\"")],
        Json(app.site().export_player(visitor.as_ref()).await?),
    ))
}
