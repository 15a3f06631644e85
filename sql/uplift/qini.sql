-- One row for each step along the list: the subscribers kept for each 1,000 of all, as the mean over the folds.
-- Every row repeats the area between the whole curve and the straight line of a random list.
-- The treated are those who got the offer that `choice` names, or any offer. A line joins the ends of a tie.
with ties as (
    select
        fold,
        {{ score }} as score,
        count(*) as cases,
        {% for group, is_in in (("control", "arm = 0"), ("treated", "arm = %s" % choice if choice else "arm > 0")) %}
        sum(case when {{ is_in }} then weight else 0e0 end) as {{ group }},
        sum(case when {{ is_in }} then weight * churned else 0e0 end) as {{ group }}_churn,
        {% endfor %}
    from {{ table | identifier }}
    group by fold, score
),

points as (
    select
        fold,
        sum(cases) over so_far / sum(cases) over (partition by fold) as share,
        1000 * share * coalesce(
            sum(control_churn) over so_far / nullif(sum(control) over so_far, 0)
            - sum(treated_churn) over so_far / nullif(sum(treated) over so_far, 0),
            0e0
        ) as kept
    from ties
    window so_far as (partition by fold order by score desc nulls last rows unbounded preceding)
),

segments as (
    select *, lag(share, 1, 0e0) over along as share_before, lag(kept, 1, 0e0) over along as kept_before
    from points
    window along as (partition by fold order by share)
),

areas as (
    select fsum((share - share_before) * (kept + kept_before) / 2) - arg_max(kept, share) / 2 as area
    from segments
    group by fold
),

steps as (
    select step / {{ steps }} as listed from range(1, {{ steps + 1 }}) as steps (step)
)

select
    listed,
    round(avg(kept_before + (kept - kept_before) * (listed - share_before) / (share - share_before)), 6) as kept,
    (select round(avg(area), 6) from areas) as area
from steps
join segments on listed > share_before and listed <= share
group by listed
order by listed
