-- One row for each distinct score: the weight that has it, and the weight that is ranked above it.
with ties as (
    select
        cast({{ score | identifier }} as double) as score,
        count(*) as count_rows,
        sum(churned) as count_churners,
        sum(weight * churned) as leavers,
        sum(weight * (1 - churned)) as stayers,
        sum(weight * weight * churned) as leavers_squared,
        sum(weight * weight * (1 - churned)) as stayers_squared
    from {{ table | identifier }}
    where churned is not null and weight > 0
    group by {{ score | identifier }}
)

select
    *,
    sum(leavers) over from_the_top - leavers as leavers_above,
    sum(stayers) over from_the_top - stayers as stayers_above,
    sum(score * (leavers + stayers)) over from_the_top - score * (leavers + stayers) as expected_above
from ties
window from_the_top as (order by score desc rows between unbounded preceding and current row)
