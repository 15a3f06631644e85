{# A row's cell in a grid, numbered as `Grid` describes. #}
{% macro cell(grid) %}
case
    when {{ grid.column.source }} is null then {{ grid.missing }}
    {% for edge in grid.edges %}
    when {{ grid.column.source }} <= {{ edge | literal }} then {{ loop.index0 }}
    {% endfor %}
    {% for value in grid.values %}
    when {{ grid.column.source }} = {{ value | literal }} then {{ loop.index0 }}
    {% endfor %}
    else {{ grid.missing - 1 }}
end
{% endmacro %}

{% macro kinds(table, source) %}
-- One row: how many cells of a text column look like numbers, like codes with a leading zero, and like dates.
select
    count({{ source }}) as count_cells,
    count(distinct {{ source }}) as count_values,
    count(try_cast(replace({{ source }}, ',', '.') as double)) as count_numbers,
    count(*) filter (where regexp_matches({{ source }}, '^0\d')) as count_codes,
    count(try_cast({{ source }} as date)) as count_dates
from {{ table | identifier }}
{% endmacro %}

{% macro sizes(table, grid) %}
-- One row for each cell that has subscribers.
select {{ cell(grid) }} as cell, count(*) as count_rows
from {{ table | identifier }}
group by cell
{% endmacro %}

{% macro members(table, grid, eligible) %}
-- One row for each eligible subscriber of a month, with their cell.
select id, {{ cell(grid) }} as cell
from {{ table | identifier }}
{% if eligible %}
semi join {{ eligible | identifier }} using (id)
{% endif %}
{% endmacro %}

{% macro targeted(members, month) %}
-- One row for each cell: its subscribers, and how many of them are targets on the month's list.
with targets as (
    select subscriber_id
    from selections
    where month = {{ month | literal }} and not is_control and is_withdrawn is null
)

select members.cell, count(*) as count_rows, count(targets.subscriber_id) as count_targets
from {{ members | identifier }} as members
left join targets on members.id = targets.subscriber_id
group by members.cell
order by members.cell
{% endmacro %}

{% macro metrics(scores, members, share) %}
-- One row for each cell: the weighted metrics of its test subscribers, and the standard errors of two of them.
with ties as (
    select
        members.cell,
        cast(scores.churn_probability as double) as score,
        count(*) as count_rows,
        sum(churned) as count_leavers,
        sum(weight * churned) as leavers,
        sum(weight * (1 - churned)) as stayers,
        sum(weight * weight * churned) as leavers_squared,
        sum(weight * weight * (1 - churned)) as stayers_squared
    from {{ scores | identifier }} as scores
    inner join {{ members | identifier }} as members on scores.id = members.id
    group by all
),

levels as (
    select score, sum(leavers + stayers) as weight from ties group by score
),

-- One list is cut across all groups. Subscribers who tie at its end are listed in part.
listing as (
    select
        score,
        greatest(0, least(
            1, ({{ share | literal }} * sum(weight) over () - sum(weight) over (order by score desc) + weight) / weight
        )) as listed
    from levels
),

ranked as (
    select
        *,
        sum(leavers) over in_cell as all_leavers,
        sum(stayers) over in_cell as all_stayers,
        (sum(leavers) over from_the_top - leavers / 2) / sum(leavers) over in_cell as share_of_leavers_above,
        1 - (sum(stayers) over from_the_top - stayers / 2) / sum(stayers) over in_cell as share_of_stayers_below
    from ties
    inner join listing using (score)
    window in_cell as (partition by cell), from_the_top as (partition by cell order by score desc)
),

means as (
    select
        cell,
        cast(sum(count_rows) as bigint) as count_rows,
        cast(sum(count_leavers) as bigint) as count_leavers,
        fsum(leavers + stayers) as weight,
        fsum(leavers) / fsum(leavers + stayers) as churn_rate,
        fsum(score * (leavers + stayers)) / fsum(leavers + stayers) as mean_probability,
        fsum(leavers * (1 - score) * (1 - score) + stayers * score * score) / fsum(leavers + stayers) as brier,
        fsum(leavers * share_of_stayers_below) / fsum(leavers) as auc,
        fsum(listed * (leavers + stayers)) / fsum(leavers + stayers) as share_listed,
        fsum(listed * leavers) / fsum(leavers) as leavers_listed
    from ranked
    group by cell
),

-- The AUC's error is DeLong's. The gap's error is what chance would give if the probabilities were right,
-- which holds up in a small group that has no leavers.
errors as (
    select
        cell,
        sqrt(fsum(
            leavers_squared * power((share_of_stayers_below - auc) / all_leavers, 2)
            + stayers_squared * power((share_of_leavers_above - auc) / all_stayers, 2)
        )) as auc_error,
        sqrt(fsum((leavers_squared + stayers_squared) * score * (1 - score) / power(weight, 2))) as gap_error
    from ranked
    inner join means using (cell)
    group by cell
)

select means.*, errors.auc_error, errors.gap_error
from means
inner join errors using (cell)
order by cell
{% endmacro %}
