-- One row for each number of votes among labelled test rows: those with exactly that many, those with
-- at least that many, and the leavers that each model alone finds in a list of the same length.
with cases as (
    select
{% for model in models %}
        p_{{ model }},
{% endfor %}
        churn_probability as p_blend,
        cast({{ weight | identifier if weight else 1 }} as double) as weight,
        cast({{ label | identifier }} as integer) as label
    from {{ table | identifier }}
    where {{ label | identifier }} is not null {{ ("and " ~ (weight | identifier) ~ " > 0") if weight }}
),

-- Rows that tie even on the blend share the middle of their places.
placed as (
    select
        weight,
        label,
{% for model in models %}
        sum(weight) over (order by p_{{ model }} desc, p_blend desc)
            - sum(weight) over (partition by p_{{ model }}, p_blend) / 2 as place_{{ model }},
{% endfor %}
        sum(weight) over () * {{ share | float | literal }} as places
    from cases
),

voted as (
    select
        weight,
        label,
        {% for model in models %}cast(place_{{ model }} <= places as integer){{ " + " if not loop.last }}{% endfor %} as votes
    from placed
),

tallies as (
    select votes, count(*) as count_rows, sum(weight) as weight, sum(weight * label) as leavers
    from voted
    group by votes
),

levels as (
    select
        votes,
        count_rows as exact_subscribers,
        leavers / weight as exact_precision,
        cast(sum(count_rows) over (order by votes desc) as bigint) as subscribers,
        sum(weight) over (order by votes desc) as length,
        sum(leavers) over (order by votes desc) as leavers
    from tallies
),

ties as (
{% for model in models + ("blend",) %}
    select '{{ model }}' as model, p_{{ model }} as score, sum(weight) as weight, sum(weight * label) as leavers
    from cases
    group by p_{{ model }}
    {{ "union all" if not loop.last }}
{% endfor %}
),

rankings as (
    select model, weight, leavers, sum(weight) over (partition by model order by score desc) - weight as above
    from ties
)

select
    levels.votes,
    levels.exact_subscribers,
    levels.exact_precision,
    levels.subscribers,
    levels.length as weight,
    levels.leavers / levels.length as precision,
{% for model in models + ("blend",) %}
    -- A tie at the cut is pro-rated.
    sum(rankings.leavers * least(1, (levels.length - rankings.above) / rankings.weight))
        filter (where rankings.model = '{{ model }}') / levels.length as precision_{{ model }}{{ "," if not loop.last }}
{% endfor %}
from levels
inner join rankings on rankings.above < levels.length
group by levels.votes, levels.exact_subscribers, levels.exact_precision, levels.subscribers, levels.leavers, levels.length
order by levels.votes desc
