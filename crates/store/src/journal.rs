//! Moves and the calls that paid for them. A call is charged in full before it is sent, and refunded when
//! it is settled, so a kill at any point leaves the books right with nothing to recover.

use dohyo_game::{Money, Move};
use serde::{Serialize, de::DeserializeOwned};
use sqlx::AnyConnection;

use crate::{
    Lease, Result, Store, StoreError, StoredMatch, json_column, leases::hold, money_column, to_json, writer::Scope,
};

/// A call that may be sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reservation {
    lease: Lease,
    number: i64,
    pub amount: Money,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reserved {
    Granted(Reservation),
    OverCap,
    LeaseLost,
}

pub struct Settlement<'a, B> {
    pub charge: Money,
    pub backstage: &'a B,
    /// The move that the call produced, and its number.
    pub played: Option<(usize, &'a Move)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredCall<B> {
    pub reserved: Money,
    pub charged: Money,
    pub backstage: B,
}

pub(crate) async fn insert_move(db: &mut AnyConnection, match_id: &str, number: i64, body: &str) -> Result<()> {
    let query = sqlx::query("INSERT INTO moves (match_id, number, body) VALUES ($1, $2, $3)");
    Ok(query.bind(match_id).bind(number).bind(body).execute(db).await.map(drop)?)
}

async fn insert_call(db: &mut AnyConnection, match_id: &str, number: i64, amount: i64, backstage: &str) -> Result<()> {
    let query =
        sqlx::query("INSERT INTO calls (match_id, number, reserved, charged, backstage) VALUES ($1, $2, $3, $3, $4)");
    Ok(query.bind(match_id).bind(number).bind(amount).bind(backstage).execute(db).await.map(drop)?)
}

impl Store {
    /// Takes `amount` from the match's hold, leaving at least `keep` in it. The run makes up any shortfall if it can.
    pub async fn reserve(
        &self,
        lease: &Lease,
        amount: Money,
        keep: Money,
        backstage: &impl Serialize,
    ) -> Result<Reserved> {
        let (lease, backstage) = (lease.clone(), to_json(backstage)?);
        commit!(self, Scope::Run(&lease.run), |db| {
            let found: Option<(i64, i64)> =
                sqlx::query_as("SELECT held, calls FROM matches WHERE id = $1 AND epoch = $2")
                    .bind(&lease.match_id)
                    .bind(lease.epoch)
                    .fetch_optional(&mut *db)
                    .await?;
            let Some((held, number)) = found else { return Ok(Reserved::LeaseLost) };
            let shortfall = (amount + keep - Money::from_nanos(held)).nanos();
            if !hold(db, &lease.run, shortfall).await? {
                return Ok(Reserved::OverCap);
            }
            if amount > Money::ZERO {
                sqlx::query("UPDATE runs SET spent = spent + $2, held = held - $2 WHERE id = $1")
                    .bind(&lease.run)
                    .bind(amount.nanos())
                    .execute(&mut *db)
                    .await?;
            }
            sqlx::query("UPDATE matches SET held = held + $2, calls = calls + 1 WHERE id = $1")
                .bind(&lease.match_id)
                .bind(shortfall - amount.nanos())
                .execute(&mut *db)
                .await?;
            insert_call(db, &lease.match_id, number, amount.nanos(), &backstage).await?;
            Ok(Reserved::Granted(Reservation { lease, number, amount }))
        })
    }

    /// Records the bill, and in the same commit the move. Returns whether the lease still held:
    /// without it the money is settled all the same, and the move is dropped.
    pub async fn settle<B: Serialize>(&self, reservation: Reservation, settlement: Settlement<'_, B>) -> Result<bool> {
        // The reply is paid for, so it is worth waiting out a restart. Settling twice changes nothing.
        let mut tries_left = 3;
        loop {
            match self.try_to_settle(reservation.clone(), &settlement).await {
                Err(StoreError::Unreachable(_)) if tries_left > 0 => tries_left -= 1,
                outcome => return outcome,
            }
        }
    }

    async fn try_to_settle<B: Serialize>(
        &self,
        reservation: Reservation,
        settlement: &Settlement<'_, B>,
    ) -> Result<bool> {
        let Reservation { lease, number, amount } = reservation;
        let (charge, backstage) = (settlement.charge, to_json(settlement.backstage)?);
        let played = settlement.played.map(|(at, played)| to_json(played).map(|body| (at as i64, body))).transpose()?;
        commit!(self, Scope::Run(&lease.run), |db| {
            let query = sqlx::query(
                "UPDATE calls SET charged = $3, backstage = $4, settled = 1 WHERE match_id = $1 AND number = $2 AND settled = 0",
            );
            let query = query.bind(&lease.match_id).bind(number).bind(charge.nanos()).bind(backstage);
            if query.execute(&mut *db).await?.rows_affected() == 0 {
                let query = sqlx::query("SELECT 1 FROM matches WHERE id = $1 AND epoch = $2");
                return Ok(query.bind(&lease.match_id).bind(lease.epoch).fetch_optional(db).await?.is_some());
            }
            let refund = (amount - charge).nanos();
            let update = sqlx::query(
                "UPDATE matches SET held = held + $3, moves = moves + $4 WHERE id = $1 AND epoch = $2 AND ($4 = 0 OR moves = $5)",
            )
            .bind(&lease.match_id)
            .bind(lease.epoch)
            .bind(refund)
            .bind(i64::from(played.is_some()))
            .bind(played.as_ref().map_or(0, |(at, _)| *at));
            let still_held = update.execute(&mut *db).await?.rows_affected() == 1;
            if charge != amount {
                sqlx::query("UPDATE runs SET spent = spent + $2, held = held + $3 WHERE id = $1")
                    .bind(&lease.run)
                    .bind(charge.nanos() - amount.nanos())
                    .bind(if still_held { refund } else { 0 })
                    .execute(&mut *db)
                    .await?;
            }
            if let Some((at, body)) = played.filter(|_| still_held) {
                insert_move(db, &lease.match_id, at, &body).await?;
            }
            Ok(still_held)
        })
    }

    /// Appends a person's reply to a match that no process is playing, if move `number` is still the next.
    pub async fn append_unleased(
        &self,
        to: &StoredMatch,
        number: usize,
        played: &Move,
        backstage: &impl Serialize,
    ) -> Result<bool> {
        let (match_id, body, backstage) = (to.id.clone(), to_json(played)?, to_json(backstage)?);
        commit!(self, Scope::Run(&to.run), |db| {
            let calls: Option<i64> = sqlx::query_scalar(
                "UPDATE matches SET moves = moves + 1, calls = calls + 1,
                        state = CASE WHEN state = 'complete' THEN state ELSE 'ready' END
                 WHERE id = $1 AND moves = $2 AND owner IS NULL RETURNING calls",
            )
            .bind(&match_id)
            .bind(number as i64)
            .fetch_optional(&mut *db)
            .await?;
            let Some(calls) = calls else { return Ok(false) };
            insert_move(db, &match_id, number as i64, &body).await?;
            insert_call(db, &match_id, calls - 1, 0, &backstage).await?;
            Ok(true)
        })
    }

    pub async fn moves(&self, match_id: &str) -> Result<Vec<Move>> {
        let query = sqlx::query("SELECT body FROM moves WHERE match_id = $1 ORDER BY number").bind(match_id);
        query.fetch_all(&self.readers).await?.iter().map(|row| json_column(row, "body")).collect()
    }

    pub async fn calls<B: DeserializeOwned>(&self, match_id: &str) -> Result<Vec<StoredCall<B>>> {
        let query = sqlx::query("SELECT * FROM calls WHERE match_id = $1 ORDER BY number").bind(match_id);
        let call_of = |row| {
            Ok(StoredCall {
                reserved: money_column(row, "reserved")?,
                charged: money_column(row, "charged")?,
                backstage: json_column(row, "backstage")?,
            })
        };
        query.fetch_all(&self.readers).await?.iter().map(call_of).collect()
    }
}
