-- One row for each number of votes among labelled test rows: those with exactly that many, those with
-- at least that many, and the leavers that each member alone finds in a list of the same length.
with cases as (
    select *, churn_probability as p_blend from {{ table | identifier }}
),

-- Rows that tie even on the blend share their average rank.
ranked as (
    select
        weight,
        churned,
{% for member in members %}
        sum(weight) over (order by p_{{ member }} desc, p_blend desc)
            - sum(weight) over (partition by p_{{ member }}, p_blend) / 2 as rank_{{ member }},
{% endfor %}
        sum(weight) over () * {{ share | float | literal }} as last_voted_rank
    from cases
),

vote_counts as (
    select
        {% for member in members %}if(rank_{{ member }} <= last_voted_rank, 1, 0){{ " + " if not loop.last }}{% endfor %} as votes,
        count(*) as count_rows,
        sum(weight) as weight,
        sum(weight * churned) as leavers
    from ranked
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
    from vote_counts
),

ties as (
{% for member in members + ["blend"] %}
    select '{{ member }}' as member, p_{{ member }} as score, sum(weight) as weight, sum(weight * churned) as leavers
    from cases
    group by p_{{ member }}
    {{ "union all" if not loop.last }}
{% endfor %}
),

rankings as (
    select member, weight, leavers, sum(weight) over (partition by member order by score desc) - weight as above
    from ties
)

select
    levels.votes,
    levels.exact_subscribers,
    levels.exact_precision,
    levels.subscribers,
    levels.length as weight,
    levels.leavers / levels.length as precision,
{% for member in members + ["blend"] %}
    -- A tie at the cut is pro-rated.
    sum(rankings.leavers * least(1, (levels.length - rankings.above) / rankings.weight))
        filter (where rankings.member = '{{ member }}') / levels.length as precision_{{ member }}{{ "," if not loop.last }}
{% endfor %}
from levels
inner join rankings on rankings.above < levels.length
group by levels.votes, levels.exact_subscribers, levels.exact_precision, levels.subscribers, levels.leavers, levels.length
order by levels.votes desc
